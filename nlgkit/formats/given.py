"""A file, or data from Python, with the options that say how to read it: `out.csv:text=pred`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from nlgkit.errors import InputError, UsageError, unknown
from nlgkit.formats.options import parse_options
from nlgkit.formats.readings import Reading, advised

#: Each option, with its values where they are few.
OPTIONS: Mapping[str, Sequence[str]] = {
    **dict.fromkeys(("id", "text", "split", "system", "sep", "sheet", "records"), ()),
    **dict.fromkeys(("rating", "subject", "predicate", "object", "encoding", "reader"), ()),
    **dict.fromkeys(("columns", "skip", "keep", "rater", "criterion"), ()),
    "layout": ("lines", "groups", "ids", "table", "original", "entities"),
    "order": ("id", "file"),
    "quotes": ("none", "standard"),
    "decimal": ("comma", "point"),
    "winner": ("side", "name"),
}
#: These say that JSON holds the user's own records, even if they look like scenes.
RECORD_OPTIONS = ("subject", "layout", "records")


class Fields:
    """A file, a DataFrame, a Dataset or records, with the fields to read from it.

    `Fields("out.csv", id="image", text="pred")` is `"out.csv:id=image,text=pred"`.
    """

    def __init__(self, data: Any, /, **options: str | int | Iterable[str] | None) -> None:
        self.data = data
        self.options = {key: _written(value) for key, value in options.items()}

    def __repr__(self) -> str:
        return f"Fields({', '.join([repr(self.data), *map('='.join, self.options.items())])})"


class Given(os.PathLike[str]):
    """What a reader is handed. It stands for its bare path, and gathers its own `reading`."""

    def __init__(self, given: Any, role: str, name: str | None = None) -> None:
        options = {}
        if isinstance(given, Fields):
            given, options = given.data, given.options
        #: None for a file.
        self.data = given
        if isinstance(given, str | os.PathLike):
            name, written = split_options(given)
            self.data, options = None, written | options
        self.reading = Reading(
            name or f"the {role}", role, _options=options, _is_file=self.data is None
        )
        self._asked: set[str] = set()
        for key, value in options.items():
            if key not in OPTIONS:
                raise UsageError(f"{self}: {unknown('option', key, OPTIONS)}")
            if OPTIONS[key] and value not in OPTIONS[key]:
                raise UsageError(f"{self}: {unknown(key, value, OPTIONS[key])}")

    def __fspath__(self) -> str:
        return self.reading.name

    __str__ = __fspath__

    def has(self, option: str) -> bool:
        return option in self.reading._options

    def option(self, option: str) -> str | None:
        """The value, for a reader that acts on it."""
        self._asked.add(option)
        return self.reading._options.get(option)

    def chose(self, option: str, *values: str) -> bool:
        """Whether the option has one of the values that this reader acts on."""
        return self.reading._options.get(option) in values and bool(self.option(option))

    def variant(self, way: str) -> Given:
        """The same as read so far, with more options."""
        other = Given(self.reading.name, self.reading.role)
        other.data, other._asked = self.data, set(self._asked)
        other.reading = replace(
            self.reading,
            notes=list(self.reading.notes),
            _doubts=list(self.reading._doubts),
            _options=self.reading._options | parse_options(way),
        )
        return other

    def within(self, path: os.PathLike[str]) -> Given:
        """A file of this folder, to be read with the same options."""
        part = Given(Fields(path, **self.reading._options), self.reading.role)
        part._asked = self._asked
        return part

    def refusal(self, cause: str, *ways: str, place: str | None = None) -> InputError:
        """Each `{}` in `cause` becomes what to write in order to read the file in one of `ways`."""
        return InputError(advised(self.reading, cause, *ways), self, place)

    def check_options(self) -> None:
        """An option that did nothing must not seem to have been followed."""
        for option in sorted(self.reading._options.keys() - self._asked):
            what = f"{self.reading.layout or 'this'}, read as {self.reading.role}"
            raise UsageError(f"{self}: the option {option!r} does not apply to {what}")


def as_given(given: Any, role: str, name: str | None = None) -> Given:
    return given if isinstance(given, Given) else Given(given, role, name)


def is_frame(data: object) -> bool:
    """A DataFrame, a Dataset or an Arrow table, told without importing their libraries."""
    if hasattr(data, "column_names"):
        return hasattr(data, "num_rows")
    return hasattr(data, "columns") and hasattr(data, "itertuples")


def bare_path(given: object) -> str | None:
    """The path without its options; None for data from Python."""
    given = given.data if isinstance(given, Fields) else given
    return split_options(given)[0] if isinstance(given, str | os.PathLike) else None


def split_options(path: str | os.PathLike[str]) -> tuple[str, dict[str, str]]:
    """A file that exists under the whole name has no options."""
    text = os.fspath(path)
    cuts = [cut.start() for cut in re.finditer(r":[\w-]+=", text)]
    if not cuts or os.path.lexists(text):
        return text, {}
    at = next((cut for cut in cuts if os.path.lexists(text[:cut])), cuts[0])
    # A shell's `-:text=x` would be taken for a flag.
    name = "-" if text[:at] == "stdin" and not os.path.lexists("stdin") else text[:at]
    return name, parse_options(text[at + 1 :], text)


def _written(value: str | int | Iterable[str] | None) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "+".join(map(str, value))
    return "none" if value is None else str(value)
