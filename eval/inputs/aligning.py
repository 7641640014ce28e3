"""Matching outputs, references, scenes and true boxes into items, for every command."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from nlgkit import Settings
from nlgkit.errors import Failure, InputError
from nlgkit.eval.inputs.reading import Boxes, References, Words, read_objects, read_peoples_texts
from nlgkit.eval.inputs.suspicions import refuse_misreading
from nlgkit.eval.inputs.tokenizers import tokenizer
from nlgkit.eval.synonyms import SynonymSource, load_synonyms
from nlgkit.formats.ids import Keyed, align, match, some
from nlgkit.formats.pairing import settle
from nlgkit.formats.readings import together
from nlgkit.inputs import Input, Source, load
from nlgkit.plugin.base import Corpus, Item
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress
from nlgkit.scene import Scene

T = TypeVar("T")


@dataclass(frozen=True)
class GroundTruth:
    """What texts are scored against, each part under the ids of its own file."""

    references: Keyed[Words] | None
    #: A photo that failed keeps its place, for files that are matched by line.
    scenes: Keyed[Scene | Failure] | None
    objects: Keyed[Words] | None
    #: The tokenizer that suits these files.
    tokenize: str
    #: Where the scenes came from.
    paths: tuple[Path, ...] = ()
    #: By scene id, where the file of the scenes has them.
    categories: Mapping[str, str] = field(default_factory=dict)
    #: The other columns of that file, by which outputs may name its items. As in `Keyed`.
    keys: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def ids(self) -> list[str]:
        return list(self.parts[0].values) if self.parts else []

    def with_ids(self, texts: Keyed[str]) -> Keyed[str]:
        """Texts without ids take, in order, those of the first file that has some."""
        if texts.has_ids or not self.parts:
            return texts
        named = next((part for part in self.parts if part.has_ids), None)
        if named is None:
            return texts.trimmed(len(self.ids))
        return Keyed(align(named.values, texts), True, texts.source)

    @property
    def parts(self) -> list[Keyed[Any]]:
        return [part for part in (self.references, self.scenes, self.objects) if part]


def gather(
    registry: Registry,
    references: References | None,
    scenes: Input | None,
    boxes: Boxes | None,
    outputs: Sequence[Keyed[str]] = (),
    settings: Settings | None = None,
    progress: Progress | None = None,
    *,
    strict: bool = True,
) -> tuple[GroundTruth, list[Keyed[str]]]:
    """Reads the rest, and settles how each file is matched, the `outputs` among them.

    A file of triples may bring its own references and tokenizer. `strict` refuses bad photos.
    """
    parts: dict[str, Keyed[Any]] = {}
    people = None if references is None else read_peoples_texts(references, registry)
    objects = None if boxes is None else read_objects(boxes)
    source = Source(iter(()))
    if scenes is not None:
        with together() as told:
            source, found = load(scenes, registry, settings, progress), {}
            for scene in source.scenes:
                if strict and isinstance(scene, Failure):
                    raise InputError(scene.message)
                found[scene.id] = scene
        name = os.fspath(source.paths[0]) if source.paths else "the scenes"
        parts["scenes"] = Keyed(found, True, name, readings=tuple(told[:1]), keys=source.keys)
    parts |= {k: part for k, part in (("people", people), ("objects", objects)) if part}
    settled = settle(list(parts.values()), outputs)
    people = dict(zip(parts, settled, strict=False)).get("people", source.references)
    for texts in settled[len(parts) :]:
        if people:
            refuse_misreading(texts, people)
    # The other ways to read a file hold all its records.
    lean = [replace(file, others={}, keys={}) for file in settled]
    parts = dict(zip(parts, lean, strict=False))
    people = parts.get("people", source.references)
    tokenize = source.tokenize or (people and people.tokenize) or "caption"
    from_source = source.paths, source.categories, source.keys
    truth = GroundTruth(people, parts.get("scenes"), parts.get("objects"), tokenize, *from_source)
    return truth, lean[len(parts) :]


class Aligner:
    """Finds what each file has for a list of ids.

    Where a file lacks an item, a `strict` aligner refuses the file. Any other leaves the item
    out, and says so.
    """

    def __init__(self, ids: Sequence[str], has_ids: bool = True, *, strict: bool = True) -> None:
        self._ids, self._has_ids, self._strict = ids, has_ids, strict
        #: The ids that are still in.
        self.kept = dict.fromkeys(ids)
        self.said: list[str] = []

    def items(self, truth: GroundTruth) -> list[Item]:
        found = self.take(truth.scenes, "scene")
        scenes = {id: scene for id, scene in found.items() if isinstance(scene, Scene)}
        self._drop([id for id in found if id not in scenes], "the photo failed")
        references = self.take(truth.references, "references")
        blank = [id for id, texts in references.items() if not texts]
        if blank and truth.references and truth.references.excused:
            theirs = match(self._ids, truth.references, self._has_ids)
            excused = [id for id in blank if theirs[id] in truth.references.excused]
            self._drop(excused, "the data set rejects all their references")
            blank = [id for id in blank if id in self.kept]
        if blank and self._strict and truth.references:
            raise InputError(f"only blank references for {some(blank)}", truth.references.source)
        self._drop(blank, "only blank references")
        true = self.take(truth.objects, "true boxes")
        return [Item(id, references.get(id, ()), scenes.get(id), true.get(id)) for id in self.kept]

    def take(self, keyed: Keyed[T] | None, what: str) -> dict[str, T]:
        """What a file has for each id; nothing, if no file was given."""
        if keyed is None:
            return {}
        theirs = match(self._ids, keyed, self._has_ids)
        missing = [id for id in self._ids if id not in theirs]
        if missing and self._strict:
            count = f"{len(missing):,} of the {len(self._ids):,} items"
            hint = "" if theirs else f"; its ids look like {some(list(keyed.values)[:2])}"
            raise InputError(f"no {what} for {count}: {some(missing)}{hint}", keyed.source or None)
        self._drop(missing, f"no {what}")
        used = set(theirs.values())
        if keyed.has_ids and (extra := [id for id in keyed.values if id not in used]):
            self.said.append(
                f"{len(extra):,} of {len(keyed.values):,} ids matched no item ({what}): "
                f"{some(extra, 3)}."
            )
        return {ours: keyed.values[id] for ours, id in theirs.items()}

    def in_order(self, keyed: Keyed[T]) -> bool:
        theirs = match(self._ids, keyed, self._has_ids).values()
        used = set(theirs)
        return list(theirs) == [id for id in keyed.values if id in used]

    def _drop(self, ids: Sequence[str], why: str) -> None:
        if ids := [id for id in ids if id in self.kept]:
            self.said.append(
                f"{len(ids):,} of {len(self._ids):,} items left out for every system "
                f"({why}): {some(ids, 3)}."
            )
        for id in ids:
            del self.kept[id]


def common_items(
    truth: GroundTruth, systems: Mapping[str, Keyed[str]]
) -> tuple[list[Item], dict[str, list[str]], list[str]]:
    """The items that every system can be scored on, each system's texts, and what is left out."""
    leader = leading(truth, list(systems.values()))
    aligner = Aligner(list(leader.values), leader.has_ids, strict=False)
    items = aligner.items(truth)
    texts = {name: aligner.take(keyed, f"output of {name}") for name, keyed in systems.items()}
    by_line = [name for name, keyed in systems.items() if not keyed.has_ids]
    if by_line and truth.references and not aligner.in_order(truth.references):
        aligner.said.append(
            f"The outputs of {some(by_line)} have no ids, and were matched in the input's order. "
            "The references come in another order: check that the outputs do not follow theirs."
        )
    if not aligner.kept:
        raise InputError(f"no item is left to compare. {' '.join(aligner.said)}".strip())
    return (
        [item for item in items if item.id in aligner.kept],
        {name: [theirs[id] for id in aligner.kept] for name, theirs in texts.items()},
        aligner.said,
    )


def make_corpus(
    items: Iterable[Item],
    tokenize: str = "caption",
    synonyms: SynonymSource = None,
    lowercase: bool = False,
) -> Corpus:
    """Drops blank references. Reads a user's synonyms at once, so that a bad file fails early."""
    table = load_synonyms(synonyms) if synonyms else None
    kept = tuple(
        item
        if all(map(str.strip, item.references))
        else replace(item, references=tuple(filter(str.strip, item.references)))
        for item in items
    )
    tokens = tokenizer(tokenize, lowercase)
    return Corpus(kept, tokenize, tokens, lambda: table or load_synonyms(), lowercase)


def leading(truth: GroundTruth, systems: Sequence[Keyed[str]]) -> Keyed[Any]:
    """The file whose ids the items take."""
    if truth.scenes:
        return truth.scenes
    references = truth.references
    files: list[Keyed[Any]] = [*([references] if references else []), *systems]
    # Outputs may go by the file names that COCO's references keep beside their ids.
    if references and references.files:
        for system in (system for system in systems if system.has_ids):
            ids = list(system.values)
            if match(ids, references) != match(ids, replace(references, files={})):
                return system
    # Blank lines at the end are items only as far as every file goes.
    shortest = min(len(file.values) for file in files)
    return next((file for file in files if file.has_ids), files[0].trimmed(shortest))
