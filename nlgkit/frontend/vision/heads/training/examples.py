"""Objects with attribute labels: rows of index files, and objects whose captions give a colour."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nlgkit.english import index
from nlgkit.english.nouns import forms
from nlgkit.english.splitting import split
from nlgkit.english.vocabulary import COLOURS
from nlgkit.frontend.vision.heads.training.data import Picture, Row, canonical
from nlgkit.scene import Box

# Going back from a noun, its adjectives end at one of these, or after REACH words.
_PHRASE_START = re.compile(r"an?|the|with|on|in|of|by|near|to|at|next|behind|is|are|two|three")
REACH = 4
# Captions speak of the largest object of a kind only where no other comes near it in area.
DOMINANCE = 1.5
# Few objects are any of these, so as in the paper, all the other examples are negatives.
_RARE = ("striped", "rusty", "dirty")


@dataclass(frozen=True)
class Example:
    path: Path
    source: str
    noun: str | None
    box: Box | None  # None where the picture is a close-up of the object
    positive: frozenset[str]
    negative: frozenset[str] = frozenset()

    def label(self, word: str) -> bool | None:
        """None where it is unknown. Whoever names an object's colours has left out the rest."""
        if word in self.positive:
            return True
        coloured = not self.positive.isdisjoint(COLOURS)
        if word in self.negative or word in _RARE or (coloured and word in (*COLOURS, "colorful")):
            return False
        return None


def from_row(row: Row) -> Example:
    noun, box = row.text("noun"), row.record.get("box")
    return Example(
        row.file("image"),
        row.source,
        canonical(noun) if noun else None,
        None if box is None else row.box(box),
        row.words("positive"),
        row.words("negative"),
    )


def from_captions(picture: Picture) -> Iterator[Example]:
    things = picture.things or ()
    for noun in sorted({noun for noun, _ in things} - {"person"}):
        first, *others = sorted((b for n, b in things if n == noun), key=_area, reverse=True)
        words = {word for text in picture.captions for word in modifiers_of(noun, text)}
        if words and all(_area(first) >= DOMINANCE * _area(other) for other in others):
            yield Example(
                picture.path, f"{picture.source} references", noun, first, frozenset(words)
            )


def modifiers_of(noun: str, caption: str) -> Iterator[str]:
    """The attribute words that stand in front of a noun, or of another name for it."""
    names = "|".join(map(re.escape, forms(noun, cues=True)))
    for mention in re.finditer(rf"\b({names})\b", caption.lower()):
        before = [w for w in split(mention.string[: mention.start()], parts=True) if w.isalpha()]
        for word in reversed(before[-REACH:]):
            if _PHRASE_START.fullmatch(word):
                break
            if modifier := index.modifiers().get(word):
                yield modifier


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
