"""Text potentials, the paper's section 5.2: how people modify each noun and relate each pair."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import COLOURS, MODIFIERS, NOUNS, PREPOSITIONS, preposition_group
from nlgkit.errors import InputError
from nlgkit.formats.files import write_text
from nlgkit.formats.records import check_format, read_json
from nlgkit.formats.text import PathLike

# The count tables, and their file.


FORMAT = 1
SHIPPED_TABLES = Path(__file__).with_name("priors.json")
# Two colours said together, "black and white", are counted as one more modifier.
AND = " and "

Frequencies = Counter[tuple[str, ...]]


@dataclass(frozen=True)
class Counts:
    modifiers: Frequencies = field(default_factory=Counter)  # (noun, modifier)
    relations: Frequencies = field(default_factory=Counter)  # (noun, preposition, noun)

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.modifiers + other.modifiers, self.relations + other.relations)


@dataclass(frozen=True)
class Mix:
    """The share of the parsed potential in each smoothed one: the alpha of section 5.2."""

    modifiers: float
    relations: float


@dataclass(frozen=True)
class PriorTables:
    parsed: Counts
    strings: Counts
    mix: Mix
    adjectives: Frequencies  # (noun, any adjective): each noun's commonest, for people to read


def save_tables(tables: PriorTables, path: Path) -> None:
    """Writes JSON with a count a line, so that two tables can be compared."""
    tallies = {
        "parsed_modifiers": tables.parsed.modifiers,
        "parsed_relations": tables.parsed.relations,
        "string_modifiers": tables.strings.modifiers,
        "string_relations": tables.strings.relations,
        "adjectives": tables.adjectives,
    }
    parts = [f'"format": {FORMAT}', f'"mix": {json.dumps(asdict(tables.mix))}']
    for name, tally in tallies.items():
        rows = sorted(tally.items(), key=lambda row: (row[0][0], -row[1], row[0]))
        lines = ",\n".join(json.dumps([*words, count]) for words, count in rows)
        parts.append(f'"{name}": [\n{lines}\n]')
    write_text(path, "{" + ",\n".join(parts) + "}\n")


def load_tables(path: PathLike) -> PriorTables:
    record = read_json(path)
    if not isinstance(record, dict) or "format" not in record:
        raise InputError("not a file from `nlgkit train priors`", path)
    check_format(record.get("format"), FORMAT, path)
    try:
        mix = Mix(**{name: float(share) for name, share in record["mix"].items()})
        parsed, strings = (
            Counts(
                _tally(record[f"{source}_modifiers"], 2), _tally(record[f"{source}_relations"], 3)
            )
            for source in ("parsed", "string")
        )
        adjectives = _tally(record.get("adjectives", []), 2)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"not a file from `nlgkit train priors` ({error})", path) from error
    if not (0 <= mix.modifiers <= 1 and 0 <= mix.relations <= 1):
        raise InputError("the shares under `mix` must be between 0 and 1", path)
    return PriorTables(parsed, strings, mix, adjectives)


def _tally(rows: Any, width: int) -> Frequencies:
    tally: Frequencies = Counter()
    for *words, count in rows:
        if len(words) != width or not isinstance(count, int) or count < 0:
            raise ValueError(f"{[*words, count]} is not {width} words and a count")
        tally[tuple(words)] += count
    return tally


# From counts to smoothed probabilities.


Floats = NDArray[np.float64]

# A noun or pair seen this often is trusted as much as its category is.
PSEUDO_COUNTS = 5.0
# Nothing is impossible for having gone unsaid in a corpus.
LEAST_PROBABILITY = 0.002
# Any two things can stand side by side, though a corpus names few of the pairs.
LEAST_NEAR = 0.2
# A synonym takes the place of its group's usual word once a pair has been seen with it this often.
LEAST_SIGHTINGS = 5

_NOUNS = {noun: at for at, noun in enumerate(NOUNS)}
_UNKNOWN = len(_NOUNS)  # the row of any noun that a user's own head adds
_GROUPS = {group: at for at, group in enumerate(PREPOSITIONS)}
_MODIFIERS = {
    modifier: at
    for at, modifier in enumerate([*MODIFIERS, *map(AND.join, permutations(COLOURS, 2))])
}


class Priors:
    """The smoothed potentials, `mix * parsed + (1 - mix) * strings`, as probabilities."""

    def __init__(self, parsed: Counts, strings: Counts, mix: Mix) -> None:
        self._sightings = parsed.relations
        self._modifiers = _mixed(
            _modifier_table(parsed.modifiers), _modifier_table(strings.modifiers), mix.modifiers
        )
        self._relations = _mixed(
            _relation_table(parsed.relations), _relation_table(strings.relations), mix.relations
        )
        near = self._relations[_GROUPS["near"]]
        np.hypot(near, LEAST_NEAR, out=near)  # a soft floor, which keeps the likelier order

    def modifier(self, noun: str, modifier: str) -> float | None:
        """P(modifier | noun), or None for a word that was never counted."""
        column = _MODIFIERS.get(modifier)
        return None if column is None else float(self._modifiers[_row(noun), column])

    def relation(self, subject: str, group: str, object: str) -> float:
        """P(this group, in this order | the two nouns)."""
        return float(self._relations[_GROUPS[group], _row(subject), _row(object)])

    def pair_total(self, first: str, second: str) -> float:
        """The sum of `relation` over all groups and orders; smoothing leaves it short of 1."""
        a, b = _row(first), _row(second)
        return float(sum(self._relations[:, i, j].sum() for i, j in {(a, b), (b, a)}))

    def word(self, subject: str, group: str, object: str) -> str:
        """The group's word that people use most for this pair: "airplane over water"."""
        seen = {w: self._sightings[subject, w, object] for w in PREPOSITIONS[group].words}
        best = max(seen, key=seen.__getitem__)
        return best if seen[best] >= LEAST_SIGHTINGS else group


def load_priors(path: PathLike | None = None) -> Priors:
    """From a file of `nlgkit train priors`, or from ours."""
    tables = load_tables(path or SHIPPED_TABLES)
    return Priors(tables.parsed, tables.strings, tables.mix)


def _row(noun: str) -> int:
    return _NOUNS.get(noun, _UNKNOWN)


def _mixed(parsed: Floats, strings: Floats, share: float) -> Floats:
    return np.maximum(share * parsed + (1 - share) * strings, LEAST_PROBABILITY)


def _peers() -> Floats:
    """A matrix that averages over each noun's category, and over all nouns for an unknown one."""
    categories = np.array([entry.category for entry in NOUNS.values()] + [""])
    same = categories[:, None] == categories[None, :]
    same[_UNKNOWN] = True
    peers: Floats = same / same.sum(axis=1, keepdims=True)
    return peers


def _modifier_table(tally: Frequencies) -> Floats:
    counts = np.zeros((_UNKNOWN + 1, len(_MODIFIERS)))
    for (noun, modifier), count in tally.items():
        if noun in _NOUNS and modifier in _MODIFIERS:
            counts[_NOUNS[noun], _MODIFIERS[modifier]] += count
    totals = counts.sum(axis=1, keepdims=True) + PSEUDO_COUNTS
    usual = _peers() @ (counts / totals)
    table: Floats = (counts + PSEUDO_COUNTS * usual) / totals
    return table


def _relation_table(tally: Frequencies) -> Floats:
    counts = np.zeros((len(_GROUPS), _UNKNOWN + 1, _UNKNOWN + 1))
    for (subject, word, object), count in tally.items():
        if subject in _NOUNS and object in _NOUNS and (group := preposition_group(word)):
            counts[_GROUPS[group], _NOUNS[subject], _NOUNS[object]] += count
    one_way = counts.sum(axis=0)
    totals = one_way + one_way.T - np.diag(one_way.diagonal()) + PSEUDO_COUNTS
    # Each pair of a category has one vote, or airplanes would put all vehicles in the sky.
    peers = _peers()
    usual = peers @ (counts / totals) @ peers.T
    table: Floats = (counts + PSEUDO_COUNTS * usual) / totals
    return table
