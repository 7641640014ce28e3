"""Finding the items that every system can be scored on, and saying what that leaves out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from nlgkit.errors import Failure, InputError
from nlgkit.formats.ids import Keyed, match, some
from nlgkit.plugin.base import Item
from nlgkit.scene import Scene

T = TypeVar("T")
Words = tuple[str, ...]


@dataclass(frozen=True)
class Matched:
    items: list[Item]
    #: By system, one text an item.
    texts: dict[str, list[str]]
    left_out: list[str]


def match_items(
    parsed: Sequence[Scene | Failure] | None,
    references: Keyed[Words] | None,
    objects: Keyed[Words] | None,
    systems: Mapping[str, Keyed[str]],
) -> Matched:
    """A photo that failed keeps its place until the end, for files that are matched by line."""
    if parsed is None:
        pool = _Pool(*_ids_without_input(references, list(systems.values())))
    else:
        pool = _Pool([each.id for each in parsed], has_ids=True)
        pool.drop([each.id for each in parsed if isinstance(each, Failure)], "the photo failed")
    scenes = {each.id: each for each in parsed or () if isinstance(each, Scene)}

    found = {} if references is None else pool.take(references, "references")
    pool.drop([id for id, texts in found.items() if not texts], "only blank references")
    true = {} if objects is None else pool.take(objects, "true boxes")
    texts = {name: pool.take(keyed, f"output of {name}") for name, keyed in systems.items()}
    by_line = [name for name, keyed in systems.items() if not keyed.has_ids]
    if by_line and references and not pool.in_order(references):
        pool.said.append(
            f"The outputs of {some(by_line)} have no ids, and were matched in the input's order. "
            "The references come in another order: check that the outputs do not follow theirs."
        )
    if not pool.kept:
        raise InputError(f"no item is left to compare. {' '.join(pool.said)}".strip())
    return Matched(
        [Item(id, found.get(id, ()), scenes.get(id), true.get(id)) for id in pool.kept],
        {name: [theirs[id] for id in pool.kept] for name, theirs in texts.items()},
        pool.said,
    )


def _ids_without_input(
    references: Keyed[Words] | None, systems: Sequence[Keyed[str]]
) -> tuple[list[str], bool]:
    files: list[Keyed[Any]] = [*([references] if references else []), *systems]
    # Outputs may go by the file names that COCO's references keep beside their ids.
    if references and references.files:
        for ids in (list(system.values) for system in systems if system.has_ids):
            if match(ids, references) != match(ids, replace(references, files={})):
                return ids, True
    if named := next((file for file in files if file.has_ids), None):
        return list(named.values), True
    # Blank lines at the end are items only as far as every file goes.
    shortest = min(len(file.values) for file in files)
    return list(files[0].trimmed(shortest).values), False


class _Pool:
    """All the items, and those that are still in."""

    def __init__(self, ids: list[str], has_ids: bool) -> None:
        self._ids, self._has_ids = ids, has_ids
        self.kept = dict.fromkeys(ids)
        self.said: list[str] = []

    def take(self, keyed: Keyed[T], what: str) -> dict[str, T]:
        """What a file has for each item. An item that it lacks goes out."""
        theirs = match(self._ids, keyed, self._has_ids)
        self.drop([id for id in self._ids if id not in theirs], f"no {what}")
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

    def drop(self, ids: Sequence[str], why: str) -> None:
        if ids := [id for id in ids if id in self.kept]:
            self.said.append(
                f"{len(ids):,} of {len(self._ids):,} items left out for every system "
                f"({why}): {some(ids, 3)}."
            )
        for id in ids:
            del self.kept[id]
