"""The count tables behind the text potentials, and their file."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats.files import write_text
from nlgkit.formats.records import check_format, read_json
from nlgkit.formats.text import PathLike

FORMAT = 1
SHIPPED_TABLES = Path(__file__).with_name("priors.json")
# Two colours said together, "black and white", are counted as one more modifier.
AND = " and "

Tally = Counter[tuple[str, ...]]


@dataclass(frozen=True)
class Counts:
    modifiers: Tally = field(default_factory=Counter)  # (noun, modifier)
    relations: Tally = field(default_factory=Counter)  # (noun, preposition, noun)

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.modifiers + other.modifiers, self.relations + other.relations)


@dataclass(frozen=True)
class Mix:
    """The share of the parsed potential in each smoothed one: the alpha of section 5.2."""

    modifiers: float
    relations: float


@dataclass(frozen=True)
class Tables:
    parsed: Counts
    strings: Counts
    mix: Mix
    adjectives: Tally  # (noun, any adjective): each noun's commonest, for people to read


def save_tables(tables: Tables, path: Path) -> None:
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


def load_tables(path: PathLike) -> Tables:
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
    return Tables(parsed, strings, mix, adjectives)


def _tally(rows: Any, width: int) -> Tally:
    tally: Tally = Counter()
    for *words, count in rows:
        if len(words) != width or not isinstance(count, int) or count < 0:
            raise ValueError(f"{[*words, count]} is not {width} words and a count")
        tally[tuple(words)] += count
    return tally
