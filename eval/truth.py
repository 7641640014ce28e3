"""What texts are scored against, gathered from the caller's files and matched to the texts."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from nlgkit.errors import Failure, InputError
from nlgkit.eval import given
from nlgkit.formats.ids import Keyed, align, some
from nlgkit.formats.text import suffix
from nlgkit.inputs import Input, load
from nlgkit.plugin.base import Item
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress
from nlgkit.scene import Scene

T = TypeVar("T")


@dataclass(frozen=True)
class Truth:
    references: Keyed[given.Words] | None
    scenes: Keyed[Scene] | None
    objects: Keyed[given.Words] | None
    #: The tokenizer that suits these files.
    tokenize: str

    @property
    def ids(self) -> list[str]:
        return list(self._parts[0].values) if self._parts else []

    def with_ids(self, texts: Keyed[str]) -> Keyed[str]:
        """Texts without ids take, in order, those of the first file that has some."""
        if texts.has_ids or not self._parts:
            return texts
        named = next((part for part in self._parts if part.has_ids), None)
        if named is None:
            return texts.trimmed(len(self.ids))
        return Keyed(align(named.values, texts), True, texts.source)

    def items(self, ids: Sequence[str], has_ids: bool = True) -> list[Item]:
        """The item for each id."""
        references = required(ids, has_ids, self.references, "references")
        if blank := [id for id, texts in references.items() if not texts]:
            source = self.references.source if self.references else None
            raise InputError(f"only blank references for {some(blank)}", source)
        scenes = required(ids, has_ids, self.scenes, "scene")
        objects = required(ids, has_ids, self.objects, "boxes")
        return [Item(id, references.get(id, ()), scenes.get(id), objects.get(id)) for id in ids]

    @property
    def _parts(self) -> list[Keyed[Any]]:
        return [part for part in (self.references, self.scenes, self.objects) if part]


def gather(
    registry: Registry,
    references: given.References | None,
    scenes: Input | None,
    boxes: given.Boxes | None,
    progress: Progress | None = None,
) -> Truth:
    """A file of triples may bring its own references, and its own tokenizer."""
    people = None if references is None else given.references(references)
    objects = None if boxes is None else given.objects(boxes)
    tokenize = tokenizer_for(people)
    if scenes is None:
        return Truth(people, None, objects, tokenize)
    source, found = load(scenes, registry, progress=progress), {}
    for scene in source.scenes:
        if isinstance(scene, Failure):
            raise InputError(scene.message)
        found[scene.id] = scene
    keyed = Keyed(found, True, os.fspath(source.paths[0]) if source.paths else "the scenes")
    return Truth(people or source.references, keyed, objects, source.tokenize or tokenize)


def required(ids: Sequence[str], has_ids: bool, keyed: Keyed[T] | None, what: str) -> dict[str, T]:
    """What `keyed` has for each id. A file that was given must have them all."""
    if keyed is None:
        return {}
    found = align(ids, keyed, has_ids)
    if missing := [id for id in ids if id not in found]:
        cause = f"no {what} for {len(missing):,} of the {len(ids):,} items: {some(missing)}"
        if not found:
            cause += f"; its ids look like {some(list(keyed.values)[:2])}"
        raise InputError(cause, keyed.source or None)
    return found


def tokenizer_for(references: Keyed[given.Words] | None) -> str:
    """WebNLG is scored with the cased tokenizer, as in its challenges."""
    source = references.source if references else ""
    sources = (source, *source.split(", "))  # pooled files are listed so
    webnlg = any(suffix(path) == ".xml" or os.path.isdir(path) for path in sources)  # noqa: PTH112
    return "13a" if webnlg else "caption"
