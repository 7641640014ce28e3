"""What is rated: one exact text, of one item, judged against one photo or set of facts."""

from __future__ import annotations

from pathlib import PurePath
from typing import Literal, NamedTuple

from nlgkit.eval.display import facts
from nlgkit.plugin.base import Item
from nlgkit.scene import Scene

Kind = Literal["parse", "text"]


class Unit(NamedTuple):
    """No system is named: a rating follows its text, whoever wrote it and in whichever run."""

    item: str
    #: The photo's file name or the triples, since a later run may give the id to another item.
    source: str
    kind: Kind
    text: str


def text_unit(item: Item, text: str) -> Unit:
    return _unit(item, "text", text)


def parse_unit(item: Item) -> Unit | None:
    """Only a photo's triples can be right or wrong."""
    if item.scene is None or item.scene.image is None:
        return None
    return _unit(item, "parse", _written(item.scene))


def _unit(item: Item, kind: Kind, text: str) -> Unit:
    return Unit(_storable(item.id), _storable(_source(item)), kind, _storable(text))


def _storable(text: str) -> str:
    """A file name that is not UTF-8 holds surrogates, which SQLite refuses."""
    return text.encode("utf-8", "backslashreplace").decode()


def _source(item: Item) -> str:
    if item.scene is None:
        return ""
    return PurePath(item.scene.image).name if item.scene.image else _written(item.scene)


def _written(scene: Scene) -> str:
    return "; ".join(f"<{', '.join(fact)}>" for fact in facts(scene))
