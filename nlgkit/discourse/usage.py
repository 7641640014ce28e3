"""How people caption photos: the table that `nlgkit train captions` writes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from nlgkit import english
from nlgkit.errors import InputError
from nlgkit.formats import check_format, read_json, write_text

FORMAT = 1
SHIPPED = Path(__file__).with_name("usage.json")
BACKGROUND = "in the background"
# Joins that the front end has no relation for. Each is a sense of its own.
LOOSE_SENSES = ("with", "at", "in front of")
SUPPORTS = ("on", "in")
# With fewer captions than this, a pair is worded as its categories are.
MIN_EVIDENCE = 8
# The share of leads for a noun that the captions never name: about the median.
UNKNOWN_LEAD = 0.75
_CATEGORIES = {f"[{entry.category}]" for entry in english.NOUNS.values()}

Counts = Mapping[str, int]


@dataclass(frozen=True)
class NounUsage:
    """Counts of captions. `leads` name the noun before any other but a person."""

    mentions: int = 0
    leads: int = 0
    background: int = 0
    names: Counts = field(default_factory=dict)
    forms: Counts = field(default_factory=dict)  # "a", "the", "bare" and "plural"
    collectives: Counts = field(default_factory=dict)
    adjectives: Counts = field(default_factory=dict)

    @property
    def lead(self) -> float:
        return self.leads / self.mentions if self.mentions else UNKNOWN_LEAD


@dataclass(frozen=True)
class PairUsage:
    """What stands between two nouns: prepositions, and any verb phrase that is the rule."""

    prepositions: Counts = field(default_factory=dict)
    verbs: Mapping[str, str] = field(default_factory=dict)  # by sense
    actions: int = 0  # captions where only a verb joins them: "watching", "looking at"

    def count(self, *senses: str) -> int:
        return sum(n for word, n in self.prepositions.items() if sense(word) in senses)

    @property
    def total(self) -> int:
        return sum(self.prepositions.values()) + self.actions


@dataclass(frozen=True)
class CaptionUsage:
    """`pairs[subject][object]`; a subject or object may also be a category, as `[animal]`."""

    nouns: Mapping[str, NounUsage]
    pairs: Mapping[str, Mapping[str, PairUsage]]

    def noun(self, noun: str) -> NounUsage:
        return self.nouns.get(noun) or NounUsage()

    def pair(self, subject: str, target: str) -> PairUsage:
        return self.pairs.get(subject, {}).get(target) or PairUsage()

    def likeliest_pair(self, subject: str, target: str) -> PairUsage:
        """The narrowest pair that enough captions speak of."""
        pairs = (self.pair(*key) for key in back_off(subject, target))
        return next((pair for pair in pairs if pair.total >= MIN_EVIDENCE), PairUsage())

    def affinity(self, subject: str, target: str, *senses: str) -> float:
        """How often captions so join the two, for each mention of the rarer."""
        rarer = min(self.noun(subject).mentions, self.noun(target).mentions)
        return self.pair(subject, target).count(*senses) / max(rarer, 1)

    def said_of(self, target: str, word: str) -> int:
        """How often anything at all is `word` the target."""
        return sum(self.pair(subject, target).count(word) for subject in _CATEGORIES)


def sense(preposition: str) -> str:
    """The name that a preposition shares with its synonyms."""
    return english.preposition_group(preposition) or preposition


def back_off(subject: str, target: str) -> tuple[tuple[str, str], ...]:
    """The pair, and the ever broader pairs that stand in for it where it is rare."""
    return (subject, target), (_category(subject), target), (_category(subject), _category(target))


def _category(noun: str) -> str:
    entry = english.NOUNS.get(noun)
    return f"[{entry.category if entry else 'object'}]"


def save_usage(usage: CaptionUsage, path: Path) -> None:
    """One noun or subject a line, so that the file can be read, edited and compared."""
    parts = [f'"format": {FORMAT}']
    for name, table in asdict(usage).items():
        rows = (f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in sorted(table.items()))
        parts.append(f'"{name}": {{\n' + ",\n".join(rows) + "\n}")
    write_text(path, "{" + ",\n".join(parts) + "}\n")


def load_usage(path: Path | None = None) -> CaptionUsage:
    """A table that `nlgkit train captions` wrote; with no path, the shipped one."""
    return _shipped() if path is None else _read(Path(path))


@cache
def _shipped() -> CaptionUsage:
    return _read(SHIPPED)


def _read(path: Path) -> CaptionUsage:
    data = read_json(path)
    if not isinstance(data, dict) or not {"format", "nouns", "pairs"} <= data.keys():
        raise InputError("not a table written by `nlgkit train captions`", path)
    check_format(data["format"], FORMAT, path)
    try:
        return CaptionUsage(
            {noun: _noun(**row) for noun, row in data["nouns"].items()},
            {
                subject: {target: _pair(**row) for target, row in rows.items()}
                for subject, rows in data["pairs"].items()
            },
        )
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"the table is damaged: {error}", path) from error


def _noun(mentions: Any = 0, leads: Any = 0, background: Any = 0, **tables: Any) -> NounUsage:
    counted = {name: _counts(table) for name, table in tables.items()}
    return NounUsage(_count(mentions), _count(leads), _count(background), **counted)


def _pair(prepositions: Any, verbs: Any, actions: Any = 0) -> PairUsage:
    phrases = {key: words.strip() for key, words in verbs.items()}
    return PairUsage(_counts(prepositions), phrases, _count(actions))


def _counts(table: Any) -> Counts:
    return {word: count for word, count in table.items() if _count(count) and word.strip()}


def _count(value: Any) -> int:
    if not isinstance(value, int) or value < 0:
        raise ValueError(f"{value!r} is not a count")
    return value
