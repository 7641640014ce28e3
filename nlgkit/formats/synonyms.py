"""Groups of words that mean the same: a group a line, or JSON."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats import records
from nlgkit.formats.text import PathLike, check_size, compose, peek, read_lines, straighten

FORMAT = 1
MAX_LINES = 500_000  # WordNet has a quarter as many groups

_VERSION = re.compile(r"#.*\bformat:? (\d{1,9})\b")
_HEADER = re.compile(r'(?i)"?(word|term)[\d _"]*([\t,;] ?"?(synonyms?|word)[\d _"]*)+[\t,;]*')
# `sofa: couch`, `sofa => couch` and `sofa | couch` are groups too; 1,000 and 3:15 are words.
_BETWEEN = re.compile(r"[\t;|\r\n]|=>?|<?->|(?<!\d)[,:]|[,:](?!\d)")
_BULLET_OR_COMMENT = re.compile(r"^\s*[-*•] |\s#\s.*")
_RECORD_FIELDS = {"word", "words", "term", "synonym", "synonyms", "group"}
_TITLE = re.compile(r"[^\t,;]*[\t,;]*")


def read_synonyms(path: PathLike) -> list[tuple[str, ...]]:
    """Lower-cased groups. Commas, semicolons or tabs part the words; without any, spaces do."""
    first, lines = peek(read_lines(path))
    found = _json_groups(lines, path) if records.is_json(path, first) else _line_groups(lines, path)
    groups = []
    for place, words in found:
        group = tuple(dict.fromkeys(filter(None, map(_plain, words))))
        if len(group) == 1 and len([word for word in words if word.strip()]) == 1:
            cause = f"{group[0]!r} has no synonym beside it; a group looks like 'sofa, couch'"
            raise InputError(cause, path, place)
        if len(group) > 1:
            groups.append(group)
    if not groups:
        raise InputError("the file holds no group of synonyms, such as 'sofa, couch'", path)
    return groups


def _plain(word: str) -> str:
    return " ".join(straighten(compose(word)).lower().split())


def _line_groups(lines: Iterable[str], path: PathLike) -> Iterator[tuple[str, list[str]]]:
    rows: list[tuple[str, str]] = []
    titles = size = 0
    for number, line in enumerate(lines, 1):
        size += len(line)
        check_size(size, number, path)
        if number > MAX_LINES:
            raise InputError(f"a file of synonyms may have {MAX_LINES:,} lines at most", path)
        if version := _VERSION.match(line):
            records.check_format(int(version[1]), FORMAT, path)
        if line.strip() and not line.lstrip().startswith("#"):
            rows.append((f"line {number}", _BULLET_OR_COMMENT.sub("", straighten(line))))
        # What stands above a header, or alone above a gap at the top, is a title.
        is_gap = not line.strip("\t,; ") and all(_TITLE.fullmatch(row) for _, row in rows[:4])
        if len(rows) < 5 and (_HEADER.fullmatch(line) or line.startswith("sep=")):
            rows.clear()
        elif len(rows) < 5 and is_gap:
            titles = len(rows)
    delimited = any(_BETWEEN.search(line) for _, line in rows)
    for place, line in rows[titles if delimited else 0 :]:
        words = _BETWEEN.split(line) if delimited else re.findall(r'"[^"]*"|\S+', line)
        yield place, [word.strip(' "') for word in words]


def _json_groups(lines: Iterator[str], path: PathLike) -> Iterator[tuple[str, list[str]]]:
    for place, value in records.json_values(lines, path):
        for group in _groups(value):
            if not isinstance(group, list) or not all(isinstance(word, str) for word in group):
                raise InputError(f"a group is a list of words: {records.brief(group)}", path, place)
            yield place, group


def _groups(value: Any) -> list[Any]:
    """From a list of words, a group's record, words with their synonyms, or a list of those."""
    if isinstance(value, list) and all(isinstance(item, list | dict) for item in value):
        return [group for item in value for group in _groups(item)]
    if not isinstance(value, dict):
        return [value]
    lists = {key: item if isinstance(item, list) else [item] for key, item in value.items()}
    if {"synonyms", "words"} & lists.keys() or lists.keys() == {"word", "synonym"}:
        return _groups([word for key in lists if key in _RECORD_FIELDS for word in lists[key]])
    return [[word, *others] for word, others in lists.items()]
