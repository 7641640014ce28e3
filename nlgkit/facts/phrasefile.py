"""The phrases file: TOML that `nlgkit train phrases` writes and people edit."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar, get_args

from nlgkit.errors import InputError, unknown
from nlgkit.facts.phrases import LIST_OF, Being, Names, Phrases, PredicateUsage
from nlgkit.facts.wording import Wording
from nlgkit.formats.files import write_text
from nlgkit.formats.records import brief, check_format
from nlgkit.formats.text import read_text, straighten

T = TypeVar("T")

FORMAT = 1
_LISTS = tuple(dict.fromkeys(LIST_OF.values()))
_FIELDS = (*_LISTS, "beside", "position", "subject", "object", "lowercase", "comma_after")
_TYPE_NAMES = {str: "a text in quotes", list: "a list", dict: "a table", bool: "true or false"}
_HEADER = """\
# How predicates and names are worded. Edit it freely: every key below `format` may be left out.
#
# wordings     best first; dates, numbers and measures are the same for those sorts of object
# beside.P     the wording to prefer where the subject has the predicate P too
# position     how late it comes among the facts of its subject, from 0 to 1
# subject      "person" or "thing", for choosing who, which and it; likewise object
# lowercase    its objects are common nouns
# comma_after  after the object of one of these predicates, its own needs only a comma
"""


def load_phrases(path: str | os.PathLike[str] | None = None) -> Phrases:
    """The phrases in a file; with no file, phrases that word everything by rule."""
    if path is None:
        return Phrases()
    document = _parse(read_text(path), path)
    check_format(document.get("format", FORMAT), FORMAT, path)
    place = None
    try:
        _only(document, ("format", "predicates", "names"))
        usages = {}
        for predicate, table in _typed(document.get("predicates", {}), dict, "predicates").items():
            place = f"predicate {predicate!r}"
            usages[predicate] = _usage(_typed(table, dict, "it"))
        place = "[names]"
        return Phrases(usages, _names(_typed(document.get("names", {}), dict, "it")))
    except InputError as error:
        raise InputError(error.cause, path, place) from None


def save_phrases(phrases: Phrases, path: str | os.PathLike[str]) -> None:
    lines = [_HEADER, f"format = {FORMAT}"]
    for predicate, usage in phrases.usages.items():
        lines += ["", f"[predicates.{_key(predicate)}]", *_usage_lines(usage)]
    names = phrases.names
    lines += ["", "# By a name's last word, or the word before its `of`.", "[names]"]
    lines += [_list("take_the", sorted(names.take_the)), _list("drop", sorted(names.drop))]
    lines += ["", "[names.spellings]"]
    lines += [f"{_key(name)} = {_text(spelling)}" for name, spelling in names.spellings.items()]
    write_text(path, "\n".join(lines) + "\n")


def _parse(text: str, path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(straighten(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a phrases file, which is TOML: {error}", path) from None


def _usage(table: dict[str, Any]) -> PredicateUsage:
    _only(table, _FIELDS)
    position = table.get("position", PredicateUsage.position)
    if type(position) not in (int, float) or not 0 <= position <= 1:
        raise InputError(f"position must be a number from 0 to 1, not {brief(position)}")
    for key in ("subject", "object"):
        if key in table and table[key] not in get_args(Being):
            raise InputError(unknown(key, str(table[key]), get_args(Being)))
    beside = _typed(table.get("beside", {}), dict, "beside")
    return PredicateUsage(
        {key: tuple(map(_wording, _texts(table, key))) for key in _LISTS if key in table},
        {other: _wording(_typed(text, str, f"beside.{other}")) for other, text in beside.items()},
        position,
        table.get("subject"),
        table.get("object"),
        _typed(table.get("lowercase", False), bool, "lowercase"),
        _texts(table, "comma_after"),
    )


def _names(table: dict[str, Any]) -> Names:
    _only(table, ("take_the", "drop", "spellings"))
    spellings = _typed(table.get("spellings", {}), dict, "spellings")
    for name, spelling in spellings.items():
        if not _typed(spelling, str, f"the spelling of {name!r}").strip():
            raise InputError(f"the spelling of {name!r} is empty")
    heads = (frozenset(filter(None, _texts(table, key))) for key in ("take_the", "drop"))
    return Names(next(heads), next(heads), spellings)


def _wording(pattern: str) -> Wording:
    if wording := Wording.parse(straighten(pattern)):
        return wording
    raise InputError(
        f"{pattern!r} is no wording. It needs both slots, and a verb after the first: "
        "'{subject} was born in {object}', 'the capital of {subject} is {object}', "
        "\"{subject}'s capital is {object}\" or '{object} leads {subject}'"
    )


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """A list of texts; a single text needs no brackets."""
    found = table.get(key, [])
    items = [found] if isinstance(found, str) else _typed(found, list, key)
    return tuple(_typed(item, str, f"each item of {key}") for item in items)


def _typed(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be {_TYPE_NAMES[kind]}, not {brief(value)}")
    return value


def _only(table: Mapping[str, Any], keys: tuple[str, ...]) -> None:
    for key in table:
        if key not in keys:
            raise InputError(unknown("key", key, keys))


def _usage_lines(usage: PredicateUsage) -> Iterator[str]:
    yield from (_list(key, map(str, usage.lists[key])) for key in _LISTS if key in usage.lists)
    yield from (f"beside.{_key(other)} = {_text(str(w))}" for other, w in usage.beside.items())
    yield f"position = {usage.position}"
    for key, being in (("subject", usage.subject), ("object", usage.object)):
        if being:
            yield f"{key} = {_text(being)}"
    if usage.lowercase:
        yield "lowercase = true"
    if usage.comma_after:
        yield _list("comma_after", usage.comma_after)


def _list(key: str, items: Iterable[str]) -> str:
    texts = list(map(_text, items))
    line = f"{key} = [{', '.join(texts)}]"
    return line if len(line) <= 100 else "\n".join([f"{key} = [", *(f"  {t}," for t in texts), "]"])


def _key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else _text(text)


def _text(text: str) -> str:
    """JSON's strings are TOML's too, but for one character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
