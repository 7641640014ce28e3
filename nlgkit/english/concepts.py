"""Concepts: the open part of the front end's vocabulary, and the list of those that ship."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

#: A `noun` is a thing that the detector lacks, and a `verb` stands between two nouns.
ConceptKind = Literal["setting", "subtype", "noun", "garment", "action", "verb"]
CONCEPT_KINDS: tuple[ConceptKind, ...] = get_args(ConceptKind)
SHIPPED_LIST = Path(__file__).with_suffix(".tsv")


class Concept(NamedTuple):
    """`of` is the noun that a subtype narrows, or that does an action or a verb."""

    kind: ConceptKind
    word: str
    of: str = ""
    object: str = ""


@cache
def shipped(kind: ConceptKind) -> tuple[Concept, ...]:
    """Those that the shipped model knows. `nlgkit train concepts --list` writes the file."""
    rows = (line.split("\t") for line in SHIPPED_LIST.read_text(encoding="utf-8").splitlines())
    return tuple(Concept(kind, *row[1:]) for row in rows if row[0] == kind)
