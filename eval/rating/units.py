"""What a rating is of. No system is named: it follows its text, whoever wrote it and in any run."""

from __future__ import annotations

import hashlib
import json
from pathlib import PurePath
from typing import Literal, NamedTuple

from nlgkit.eval.report.display import facts
from nlgkit.formats.text import storable
from nlgkit.plugin.base import Item
from nlgkit.scene import Scene


class Unit(NamedTuple):
    """One exact text or pair of texts, of one item, judged against one source."""

    item: str
    #: The photo's file name, the triples, or a digest of the references.
    source: str
    kind: Literal["parse", "text", "pair"]
    text: str
    #: Of a pair, the text that was shown second.
    other: str = ""

    def flipped(self) -> Unit:
        return self._replace(text=self.other, other=self.text)


def text_unit(item: Item, text: str) -> Unit:
    return Unit(storable(item.id), source_of(item), "text", storable(text))


def parse_unit(item: Item) -> Unit | None:
    """Only a photo's triples can be right or wrong."""
    if item.scene is None or item.scene.image is None:
        return None
    return text_unit(item, _written(item.scene))._replace(kind="parse")


def source_of(item: Item) -> str:
    """What raters are shown beside the texts. A later run may give the id to something else."""
    if scene := item.scene:
        return storable(PurePath(scene.image).name if scene.image else _written(scene))
    return f"references {digest(*sorted(item.references))}" if item.references else "none"


def digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def _written(scene: Scene) -> str:
    return "; ".join(f"<{', '.join(fact)}>" for fact in facts(scene))
