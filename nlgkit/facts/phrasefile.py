"""The phrases file: TOML that `nlgkit train phrases` writes and people edit."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from nlgkit.errors import InputError, unknown
from nlgkit.facts.phrases import LIST_OF, Being, Names, Phrases, PredicateUsage, value_key
from nlgkit.facts.wording import Wording
from nlgkit.formats.files import write_text
from nlgkit.formats.records import brief, check_format
from nlgkit.formats.text import TOML_TYPES, read_toml, straighten

if TYPE_CHECKING:
    from nlgkit.facts.joined import Joined
    from nlgkit.facts.language import Language

T = TypeVar("T")

FORMAT = 2
_LISTS = tuple(dict.fromkeys(LIST_OF.values()))
_FIELDS = (
    *(*_LISTS, "values", "beside", "position", "subject", "object"),
    *("lowercase", "comma_after", "texts"),
)
_HEADER = """\
# How predicates and names are worded. Edit it freely: every key below `format` may be left out.
#
# wordings     best first; dates, numbers and measures are the same for those sorts of object
# values.V     the wordings of one value, which may say it in their own words
# beside.P     the wording to prefer where the subject has the predicate P too
# position     how late it comes among the facts of its subject, from 0 to 1
# subject      "person" or "thing", for choosing who, which and it; likewise object
# lowercase    its objects are common nouns
# comma_after  after the object of one of these predicates, its own needs only a comma
# texts        how many texts it was learnt from
"""
_JOINED_HEADER = """\
# Wordings that state several facts, with a slot for each predicate's object.
# when.P  the values that P must have; where P has no slot, the words themselves state it
# share   how often people say it when they have these facts, from 0 to 1"""
_LANGUAGE_HEADER = """\
# The domain's language model, with which compose and glue choose. `weight` is its part beside the
# model of general prose. To write one by hand, give `sentences = [...]` in place of both keys."""


def load_phrases(path: str | os.PathLike[str] | None = None) -> Phrases:
    """The phrases in a file; with no file, phrases that word everything by rule."""
    if path is None:
        return Phrases()
    document = read_toml(path, "a phrases file")
    check_format(document.get("format", FORMAT), FORMAT, path)
    place = None
    try:
        _only(document, ("format", "predicates", "joined", "names", "language"))
        usages = {}
        for predicate, table in _typed(document.get("predicates", {}), dict, "predicates").items():
            place = f"predicate {predicate!r}"
            usages[predicate] = _usage(predicate, _typed(table, dict, "it"))
        place, joined = None, []
        for pattern, table in _typed(document.get("joined", {}), dict, "joined").items():
            place = f"joined wording {pattern!r}"
            joined.append(_joined(pattern, _typed(table, dict, "what follows its `=`")))
        place = "[names]"
        names = _names(_typed(document.get("names", {}), dict, "it"))
        place = "[language]"
        language = _language(_typed(document.get("language", {}), dict, "it"), Path(path))
        return Phrases(usages, names, joined, language)
    except InputError as error:
        raise InputError(error.cause, path, place) from None


def save_phrases(phrases: Phrases, path: str | os.PathLike[str]) -> None:
    lines = [_HEADER, f"format = {FORMAT}"]
    for predicate, usage in phrases.usages.items():
        lines += ["", f"[predicates.{_key(predicate)}]", *_usage_lines(usage)]
    if phrases.joined:
        lines += ["", _JOINED_HEADER, "[joined]", *map(_joined_line, phrases.joined)]
    names = phrases.names
    lines += ["", "# By a name's last word, or the word before its `of`.", "[names]"]
    lines += [_list("take_the", sorted(names.take_the)), _list("drop", sorted(names.drop))]
    lines += ["", "[names.spellings]"]
    lines += [f"{_key(name)} = {_text(spelling)}" for name, spelling in names.spellings.items()]
    if language := phrases.language:
        lines += ["", _LANGUAGE_HEADER, "[language]", f"weight = {language.weight}"]
        lines += [f"arpa = '''\n{language.arpa}'''"]
    write_text(path, "\n".join(lines) + "\n")


def _usage(predicate: str, table: dict[str, Any]) -> PredicateUsage:
    _only(table, _FIELDS)
    for key in ("subject", "object"):
        if key in table and table[key] not in get_args(Being):
            raise InputError(unknown(key, str(table[key]), get_args(Being)))
    beside = _typed(table.get("beside", {}), dict, "beside")
    values = _typed(table.get("values", {}), dict, "values")
    return PredicateUsage(
        {key: tuple(map(_wording, _texts(table, key))) for key in _LISTS if key in table},
        {other: _wording(_typed(text, str, f"beside.{other}")) for other, text in beside.items()},
        _share(table, "position", PredicateUsage.position),
        table.get("subject"),
        table.get("object"),
        _typed(table.get("lowercase", False), bool, "lowercase"),
        _texts(table, "comma_after"),
        {
            value_key(predicate, value): tuple(map(_of_value, _texts(values, value)))
            for value in values
        },
        _count(table),
    )


def _joined(pattern: str, table: dict[str, Any]) -> Joined:
    from nlgkit.facts.joined import Joined

    _only(table, ("when", "share", "texts"))
    joined = Joined.parse(straighten(pattern))
    if not joined:
        raise InputError(
            "it needs {subject}, a verb, and then a slot named after each predicate, once: "
            "'{subject} is a {type} near {landmark}'"
        )
    when = _typed(table.get("when", {}), dict, "when")
    allowed = {p: tuple(value_key(p, v) for v in _values(when[p], f"when.{p}")) for p in when}
    joined = replace(joined, when=allowed, share=_share(table, "share", 1.0), texts=_count(table))
    if len(joined.predicates) < 2:
        raise InputError("it states fewer than two facts; name each in a slot or under `when`")
    return joined


def _language(table: dict[str, Any], path: Path) -> Language | None:
    if not table:
        return None
    from nlgkit.facts.language import Language, masked_sentences

    _only(table, ("arpa", "sentences", "weight"))
    if ("arpa" in table) == ("sentences" in table):
        raise InputError("it needs either `arpa` or `sentences`")
    if "arpa" in table:
        language = Language(_typed(table["arpa"], str, "arpa"), 1.0, path)
    elif sentences := masked_sentences(_texts(table, "sentences")):
        language = Language.of(sentences)
    else:
        raise InputError("`sentences` holds no words")
    return replace(language, weight=_share(table, "weight", language.weight))


def _share(table: dict[str, Any], key: str, default: float) -> float:
    found = table.get(key, default)
    if type(found) not in (int, float) or not 0 <= found <= 1:
        raise InputError(f"{key} must be a number from 0 to 1, not {brief(found)}")
    return float(found)


def _count(table: dict[str, Any]) -> int:
    return _typed(table.get("texts", 0), int, "texts")


def _values(found: object, what: str) -> list[str]:
    """People write `true` and `3` without quotes."""
    items = found if isinstance(found, list) else [found]
    return [str(v) if isinstance(v, int | float) else _typed(v, str, what) for v in items]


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


def _of_value(pattern: str) -> Wording:
    if "{object}" in pattern:
        return _wording(pattern)
    if match := re.fullmatch(r"\{subject\} ([^{}]+?)\.?", " ".join(straighten(pattern).split())):
        return Wording.of_value(match[1])
    raise InputError(
        f"{pattern!r} is no wording of a value. Without {{object}}, it starts with its subject "
        "and a verb: '{subject} is not open'"
    )


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """A list of texts; a single text needs no brackets."""
    found = table.get(key, [])
    items = [found] if isinstance(found, str) else _typed(found, list, key)
    return tuple(_typed(item, str, f"each item of {key}") for item in items)


def _typed(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be {TOML_TYPES[kind]}, not {brief(value)}")
    return value


def _only(table: Mapping[str, Any], keys: tuple[str, ...]) -> None:
    for key in table:
        if key not in keys:
            raise InputError(unknown("key", key, keys))


def _usage_lines(usage: PredicateUsage) -> Iterator[str]:
    yield from (_list(key, map(str, usage.lists[key])) for key in _LISTS if key in usage.lists)
    yield from (_list(f"values.{_key(v)}", map(str, found)) for v, found in usage.values.items())
    yield from (f"beside.{_key(other)} = {_text(str(w))}" for other, w in usage.beside.items())
    yield f"position = {usage.position}"
    for key, being in (("subject", usage.subject), ("object", usage.object)):
        if being:
            yield f"{key} = {_text(being)}"
    if usage.lowercase:
        yield "lowercase = true"
    if usage.comma_after:
        yield _list("comma_after", usage.comma_after)
    if usage.texts:
        yield f"texts = {usage.texts}"


def _joined_line(joined: Joined) -> str:
    keys = [f"when.{_key(p)} = [{', '.join(map(_text, some))}]" for p, some in joined.when.items()]
    keys += [f"share = {joined.share}", *[f"texts = {joined.texts}"] * bool(joined.texts)]
    return f"{_text(str(joined))} = {{ {', '.join(keys)} }}"


def _list(key: str, items: Iterable[str]) -> str:
    texts = list(map(_text, items))
    line = f"{key} = [{', '.join(texts)}]"
    return line if len(line) <= 100 else "\n".join([f"{key} = [", *(f"  {t}," for t in texts), "]"])


def _key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else _text(text)


def _text(text: str) -> str:
    """JSON's strings are TOML's too, but for one character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
