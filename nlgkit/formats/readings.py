"""What was read from each file. Readers tell it here, and commands and results pass it on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from nlgkit.formats.options import parse_options, words


@dataclass
class Reading:
    """How one file was read. It prints as one line."""

    #: The file, or words such as "the outputs" for data from Python.
    name: str
    #: What it was read as: outputs, references, triples, boxes, ratings, synonyms, text or photos.
    role: str
    layout: str = ""
    #: None for UTF-8.
    encoding: str | None = None
    #: The field that holds the ids, or where else they come from. None without ids.
    id: str | None = None
    #: The fields that hold the texts, or the other values.
    fields: tuple[str, ...] = ()
    count: int = 0
    #: `id` or `order`; None where the file was matched with no other.
    matched: str | None = None
    notes: list[str] = field(default_factory=list)
    # What may be amiss, each with the options that would mend it; the columns of text that were
    # passed over; the options that were given; and whether this is a file at all.
    _doubts: list[tuple[str, tuple[str, ...]]] = field(default_factory=list, repr=False)
    _unused: list[str] = field(default_factory=list, repr=False)
    _options: dict[str, str] = field(default_factory=dict, repr=False)
    _is_file: bool = field(default=True, repr=False)

    @property
    def warnings(self) -> list[str]:
        """Whatever was left unused and might matter."""
        doubts = list(self._doubts)
        if self._unused:
            many = len(self._unused) > 1
            what = f"{listed(self._unused)} {'hold' if many else 'holds'} text, and "
            what += f"{'are' if many else 'is'} not used. To read {'one' if many else 'it'}, write"
            ways = [words("text", self._unused[0])]
            if self.role == "triples":
                what = what.replace(", write", " as references, write {}; as a fact,")
                ways.append(words("keep", self._unused[0]))
            doubts.append((what + " {}", tuple(ways)))
        return [f"{self._shown}: {advised(self, what, *ways)}." for what, ways in doubts]

    def record(self) -> dict[str, Any]:
        """As a run keeps it."""
        return {name.lstrip("_"): value for name, value in vars(self).items()}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Reading:
        known: dict[str, Any] = {
            k: record.get(k.lstrip("_"), v) for k, v in vars(cls("", "")).items()
        }
        known["fields"] = tuple(known["fields"])
        known["_doubts"] = [(what, tuple(ways)) for what, ways in known["_doubts"]]
        return cls(**known)

    def __str__(self) -> str:
        unit = _UNITS.get(self.role, "item")
        parts = [self.layout + (f" in {self.encoding}" if self.encoding else "")]
        if self.role not in {"synonyms", "text", "labels"}:
            none = "no ids, so numbered from 1" if self.role == "triples" else "no ids"
            parts.append(f"id: {self.id}" if self.id else none)
        if self.fields:
            parts.append(
                f"{'text' if self.role.startswith(_TEXTS) else 'fields'}: {', '.join(self.fields)}"
            )
        parts += [counted(self.count, unit), *self.notes]
        if self.matched:
            parts.append(f"matched by {self.matched}")
        role = "" if self.name.startswith(f"the {self.role}") else f" as {self.role}"
        line = f"Read {self._shown}{role}: {'; '.join(parts)}"
        return " ".join(line.split())  # a heading may hold a line break

    @property
    def _shown(self) -> str:
        return "standard input" if self.name == "-" else self.name


_UNITS = {"synonyms": "group", "text": "text", "photos": "photo", "ratings": "rated text"}
_UNITS |= {"preferences": "choice"}
_TEXTS = ("outputs", "references", "text")


def doubt(reading: Reading, what: str, *ways: str) -> None:
    """Add a warning. Each `{}` in `what` becomes the file's name with one of `ways`."""
    reading._doubts.append((what, ways))


def doubt_id(reading: Reading, name: str) -> None:
    what = f"{name!r} looks like an id, and is not used. To go by it, write {{}}"
    doubt(reading, what, words("id", name))


def advised(reading: Reading, what: str, *ways: str) -> str:
    """`what`, with its last `{}`s replaced by what to write for the file: `out.csv:text=pred`."""
    head, *tails = what.rsplit("{}", len(ways))
    return head + "".join(_spelt(reading, w) + tail for w, tail in zip(ways, tails, strict=True))


def _spelt(reading: Reading, way: str) -> str:
    import shlex

    options = reading._options | parse_options(way)
    if not reading._is_file:
        return f"nlgkit.Fields(..., {', '.join(f'{k}={v!r}' for k, v in options.items())})"
    name = "stdin" if reading.name == "-" else reading.name
    return shlex.quote(f"{name}:{','.join(words(*option) for option in options.items())}")


def counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """Names in quotes, for a message."""
    shown = [repr(name) for name in names[:most]]
    shown += [f"{len(names) - most:,} more"] * (len(names) > most)
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


_listener: ContextVar[Callable[[Reading], None] | None] = ContextVar("listener", default=None)


def tell(*readings: Reading) -> None:
    if listener := _listener.get():
        for reading in readings:
            listener(reading)


@contextmanager
def listening(listener: Callable[[Reading], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def together() -> Iterator[list[Reading]]:
    """Holds back what is told until the files are matched, or one is refused."""
    found: list[Reading] = []
    try:
        with listening(found.append):
            yield found
    finally:
        # The same file may be given twice, and synonyms are loaded more than once.
        found[:] = [reading for n, reading in enumerate(found) if reading not in found[:n]]
        for reading in found:
            # One table may serve as both outputs and references.
            same = (
                o for o in found if o.name == reading.name or not (o._is_file or reading._is_file)
            )
            used = {name for other in same for name in other.fields}
            reading._unused = [name for name in reading._unused if name not in used]
        tell(*found)
