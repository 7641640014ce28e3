"""The synonym table: groups of words that mean the same, their inflections, and users' groups."""

from __future__ import annotations

import gzip
import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from nlgkit.english import plural
from nlgkit.errors import InputError, UsageError
from nlgkit.formats.files import write_atomic
from nlgkit.formats.given import Fields
from nlgkit.formats.readings import Reading, tell
from nlgkit.formats.records import check_format, read_json
from nlgkit.formats.synonyms import read_synonyms
from nlgkit.formats.text import MAX_DOCUMENT, PathLike, is_stored, raw_lines

FORMAT = 1
SHIPPED = Path(__file__).with_name("wordnet.json.gz")

#: A file, or a list of files and of groups of words, or each word with its synonyms.
_Part = PathLike | Fields | Iterable[str]
SynonymSource = PathLike | Fields | Iterable[_Part] | Mapping[str, Iterable[str]] | None

_TABLE_START = re.compile(r'\s*\{\s*["“]format["”]\s*:\s*\d')


class Synonyms:
    """Two words are synonyms if they are forms of one word, or of two words of one group."""

    def __init__(
        self, groups: Sequence[Sequence[str]], forms: Mapping[str, str], signature: str
    ) -> None:
        #: Names the table and each addition to it, by content.
        self.signature = signature
        self.groups, self.forms = groups, forms
        self._memberships: defaultdict[str, list[int]] = defaultdict(list)
        for number, group in enumerate(groups):
            for word in group:
                self._memberships[word].append(number)
        self._phrases: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        for phrase in [word for word in (*self._memberships, *forms) if " " in word.strip()]:
            self._phrases[phrase.split()[0]].append(tuple(phrase.split()))
        self._senses = lru_cache(maxsize=2**17)(self._look_up)
        self._phrased = {s for p in self._memberships if " " in p for s in self._senses(p)}

    def same(self, first: str, second: str) -> bool:
        """Whether two words or phrases mean the same."""
        return not self._senses(first).isdisjoint(self._senses(second))

    def among(self, words: Iterable[str], others: Iterable[str]) -> dict[str, list[str]]:
        """For each of `words` that has any, its synonyms among `others`, without itself."""
        by_sense = defaultdict(list)
        for word in dict.fromkeys(words):
            for sense in self._senses(word):
                by_sense[sense].append(word)
        found: dict[str, list[str]] = {}
        for other in dict.fromkeys(others):
            if senses := by_sense.keys() & self._senses(other):
                # Sorted, since the order decides between two rewordings, and so a score.
                for word in sorted({w for sense in senses for w in by_sense[sense]} - {other}):
                    found.setdefault(word, []).append(other)
        return found

    def reworded(
        self, references: Sequence[Sequence[str]], words: Sequence[str]
    ) -> list[Sequence[str]] | None:
        """The references with `words`' own wording wherever a phrase is a synonym, if one is.

        "cell phone" and "cellphone" differ in length, so they cannot be matched word for word.
        """
        own = [unit for unit in dict.fromkeys(self._units(words)) if self._has_phrase(unit)]
        if not own:
            return None
        split = [list(self._units(reference)) for reference in references]
        swaps = {
            other: unit
            for unit, others in self.among(own, (u for units in split for u in units)).items()
            for other in others
            if other not in own and " " in unit + other
        }
        if not swaps:
            return None
        return [" ".join(swaps.get(unit, unit) for unit in units).split() for units in split]

    def _look_up(self, word: str) -> frozenset[str | int]:
        bases = {word.lower(), self.forms.get(word.lower(), word.lower())}
        return frozenset([*bases, *(n for base in bases for n in self._memberships.get(base, ()))])

    def _has_phrase(self, unit: str) -> bool:
        return not self._phrased.isdisjoint(self._senses(unit))

    def _units(self, words: Sequence[str]) -> Iterator[str]:
        """The words, with each phrase of the table joined into one."""
        lowered, at = tuple(map(str.lower, words)), 0
        while at < len(words):
            size = 1
            for phrase in self._phrases.get(lowered[at], ()):
                if lowered[at : at + len(phrase)] == phrase:
                    size = max(size, len(phrase))
            yield " ".join(words[at : at + size])
            at += size


def load_synonyms(source: SynonymSource = None) -> Synonyms:
    """The shipped table with the user's groups. A table from `train synonyms` takes its place."""
    tables, groups = [], []
    for part in parts_of(source):
        if not isinstance(part, str | os.PathLike | Fields):
            groups.append(_group(part))
        elif not isinstance(part, Fields) and _is_table(part):
            tables.append(_read_table(part))
            count = len(tables[-1].groups)
            tell(Reading(os.fspath(part), "synonyms", "a table from `train synonyms`", count=count))
        else:
            groups += map(_group, read_synonyms(part))
    if len(tables) > 1:
        raise UsageError("only one table from `train synonyms` can be used at a time")
    table = tables[0] if tables else _shipped()
    if not groups:
        return table
    forms = {plural(word): word for group in groups for word in group} | dict(table.forms)
    signature = f"{table.signature}+user-{_digest(sorted(set(groups)))}"
    return Synonyms([*table.groups, *groups], forms, signature)


def write_table(
    path: PathLike,
    name: str,
    notice: str,
    groups: Iterable[Iterable[str]],
    forms: Mapping[str, str],
) -> None:
    """Writes JSON, compressed if the name ends in .gz. The same table gives the same bytes."""
    lines = sorted({",".join(sorted(group)) for group in groups})
    table = {"format": FORMAT, "name": name, "notice": notice, "groups": lines}
    data = json.dumps(table | {"forms": dict(sorted(forms.items()))}, indent=0).encode()
    with write_atomic(path) as file:
        file.write(gzip.compress(data, mtime=0) if os.fspath(path).endswith(".gz") else data)


def parts_of(source: SynonymSource) -> Iterable[_Part]:
    """Its files and its groups."""
    if isinstance(source, str | os.PathLike | Fields):
        return [source]
    if isinstance(source, Mapping):
        return [[word, *([o] if isinstance(o, str) else o)] for word, o in source.items()]
    return source or ()


def _group(words: Iterable[str]) -> tuple[str, ...]:
    group = list(words) if isinstance(words, Iterable) else []
    if len(group) < 2 or not all(isinstance(word, str) and word.strip() for word in group):
        raise InputError(f"a group of synonyms is a list of two or more words, not {words!r}")
    return tuple(sorted({" ".join(word.lower().replace("_", " ").split()) for word in group}))


def _is_table(path: PathLike) -> bool:
    # A pipe can be read only once, so it is taken for a list of groups.
    filled = filter(str.strip, raw_lines(path, MAX_DOCUMENT))
    return (
        Path(path).is_file()
        and not is_stored(path)
        and bool(_TABLE_START.match("".join(islice(filled, 2))))
    )


@cache
def _shipped() -> Synonyms:
    # Our own file needs none of the decoding and checks that a user's gets, which take far longer.
    return _table(json.loads(gzip.decompress(SHIPPED.read_bytes())))


def _read_table(path: PathLike) -> Synonyms:
    record = read_json(path)
    check_format(record["format"], FORMAT, path)
    name, groups, forms = (record.get(key) for key in ("name", "groups", "forms"))
    if not (
        isinstance(groups, list)
        and isinstance(forms, dict)
        and all(isinstance(text, str) for text in chain([name], groups, forms.values()))
    ):
        raise InputError('a synonym table needs a "name", "groups" and "forms" of text', path)
    return _table(record)


def _table(record: Mapping[str, Any]) -> Synonyms:
    groups, forms = record["groups"], record["forms"]
    signature = f"{record['name']}-{_digest([groups, forms])}"
    return Synonyms([group.split(",") for group in groups], forms, signature)


def _digest(content: Sequence[object]) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:8]
