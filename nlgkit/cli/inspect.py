"""`nlgkit inspect`: how a file would be read."""

from __future__ import annotations

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, redirect_stdout, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from nlgkit.cli.common import DebugOption, PluginOption, finish
from nlgkit.errors import InputError, UsageError
from nlgkit.eval.inputs.reading import read_objects, read_peoples_texts, read_texts
from nlgkit.formats.choosing import text_merit
from nlgkit.formats.corpus import read_corpus
from nlgkit.formats.entity_tables import ENTITIES, NO_SUBJECT
from nlgkit.formats.given import Fields, as_given, split_options
from nlgkit.formats.ids import Keyed
from nlgkit.formats.judgements import rated_rows, read_judgements
from nlgkit.formats.pairing import other_ways
from nlgkit.formats.preferences import read_verdicts, side_merit
from nlgkit.formats.readings import Reading, advised, counted, listening, tell
from nlgkit.formats.synonyms import read_synonyms
from nlgkit.formats.text import MAX_DOCUMENT, PathLike, raw_lines
from nlgkit.frontend.photo_files import find_photos
from nlgkit.inputs import load, reads_as_photos
from nlgkit.plugin.registry import Registry
from nlgkit.scene import Scene, in_brief

Role = Literal["photos", "triples", "boxes", "ratings", "outputs", "references", "synonyms", "text"]
# Nearly any file would pass for the last two.
_TRIED: tuple[Role, ...] = get_args(Role)[:-2]
_SIGNS = {
    "triples": r'\A\s*<<|"entities"[^\n]*"noun"|\A[^\n]*(?i:subject\W+predicate)'
    r'|"(tripleset|relationships)"|(?m:^@prefix |^<\w+:\S+> <)',
    "boxes": r'"objects"[^\n]*"box"',
    "ratings": r'(?i)(^|[\t,;"])\W*(ratings?|submission_id)\W*(\d|[\t,;"\n])',
}
_MOST_VALUES, _WIDTH = 5, 200

#: Each item's id, and its values.
_Items = Iterator[tuple[str, list[str]]]


@dataclass
class _Shown:
    reading: Reading
    items: list[tuple[str, list[str]]]
    hints: list[str] = field(default_factory=list)


def inspect(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A file or a folder, with any options: out.csv:text=pred"
        ),
    ],
    role: Annotated[
        Role | None, typer.Option("--as", help="[default: whatever it can be read as]")
    ] = None,
    items: Annotated[int, typer.Option("--items", "-n", min=0, help="How many to show.")] = 3,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Show how a file would be read, with its first items. Nothing is scored."""
    name, options = split_options(file)
    found: dict[str, _Shown] = {}
    refused: dict[str, InputError | UsageError] = {}
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        registry = Registry(plugin)
        given = Fields(name if role or name != "-" else _spooled(stack), **options)
        for tried in [role] if role else _TRIED:
            if tried == "outputs" and found.keys() - {"photos"} and not _has_texts(found):
                break
            try:
                found[tried] = _read(given, tried, registry, items)
                found[tried].reading.name = name
            except (InputError, UsageError) as error:
                refused[tried] = error
        # Nearly anything passes for lines of text, which must not hide a fault in other files.
        meant = _meant(given.data) if refused and not role else None
        if not role and options.keys() & {"subject", "columns", "skip", "keep"}:
            meant = "triples"
        if len(found) > 1 and "triples" in found and NO_SUBJECT in found["triples"].reading.notes:
            del found["triples"]  # as nearly any table would be
        if meant in refused and (not found or meant != "ratings"):
            raise refused[meant]
        if not found:
            raise refused[role or ("triples" if _is_unclear(refused) else "outputs")]
    if as_json:
        print(json.dumps([_record(shown) for shown in found.values()], indent=2))
    else:
        print("\n\n".join(_paragraphs(found, refused)))
    finish(registry.problems, debug)


def _paragraphs(found: dict[str, _Shown], refused: Mapping[str, Exception]) -> Iterator[str]:
    outputs, references = found.get("outputs"), found.get("references")
    if outputs and references and _alike(outputs, references):
        outputs.reading.role = "outputs or references"
        found = {role: shown for role, shown in found.items() if shown is not references}
    yield from map(_text, found.values())
    if _is_unclear(refused):
        yield f"Not as triples: {refused['triples']}"
    if found.keys() in ({"outputs"}, {"references"}):
        yield from (f"Not as {r}: {refused[r]}" for r in ("outputs", "references") if r in refused)


def _is_unclear(refused: Mapping[str, Exception]) -> bool:
    """Whether the file would be a table of entities, once told which column names them."""
    return "subject=none" in str(refused.get("triples"))


def _alike(one: _Shown, other: _Shown) -> bool:
    facts = ((s.items, s.reading.fields, s.reading.layout, s.reading.count) for s in (one, other))
    return next(facts) == next(facts)


def _spooled(stack: ExitStack) -> Path:
    """A pipe can be read only once, and it is tried as several things."""
    path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "stdin")
    with path.open("wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    return path


def _has_texts(found: dict[str, _Shown]) -> bool:
    """A table of outputs with a column of scores reads as ratings too, and as facts."""
    facts = found["triples"].reading if "triples" in found else Reading("", "")
    references = any(re.match(r"[\d,]+ reference", note) for note in facts.notes)
    named = facts._unused or any(text_merit([name]) > 1 for name in facts.fields)
    is_table = ENTITIES in facts.layout and bool(named or NO_SUBJECT in facts.notes)
    return found.keys() == {"ratings"} or references or is_table


def _meant(path: PathLike) -> str | None:
    """The role that the file seems to be meant for."""
    with suppress(InputError), closing(raw_lines(path, MAX_DOCUMENT)) as lines:
        head = "\n".join(islice(lines, 5))[:5000]
        return next((role for role, sign in _SIGNS.items() if re.search(sign, head)), None)
    return None


def _compares_systems(given: Fields) -> bool:
    rows = rated_rows(as_given(given, "ratings"), None, side_merit)
    return bool(rows and side_merit(list(rows[0][1])))


def _read(given: Fields, role: Role, registry: Registry, count: int) -> _Shown:
    told: list[Reading] = []
    hints: list[str] = []
    with listening(told.append):
        items = _items(given, role, registry, hints)
        first = list(islice(items, count))
        for _ in items:  # a fault may come late, and the count comes last
            pass
    return _Shown(told[0], first, hints)


def _items(given: Fields, role: Role, registry: Registry, hints: list[str]) -> _Items:
    if (role == "photos") != reads_as_photos(given, registry) and role in {"photos", "triples"}:
        raise InputError(f"holds no {role}", given.data)
    if role == "photos":
        yield from ((photo.id, [photo.path]) for photo in find_photos([given.data]))
    elif role == "triples":
        scenes = (s for s in load(given, registry).scenes if isinstance(s, Scene))
        yield from ((scene.id, _facts(scene)) for scene in scenes)
    elif role == "ratings" and given.data != "-" and _compares_systems(given):
        verdicts = read_verdicts(as_given(given, role))
        yield from ((one.id, [f"{one.ratings[0]:g}: {one.system}"]) for one in verdicts.judgements)
        for id, _, first, second, outcome, *_ in verdicts.preferences:
            yield id, [f"{first} {('ties with', 'beats', 'loses to')[outcome]} {second}"]
    elif role == "ratings":
        for one in read_judgements(given):
            text = one.text or one.system or "#".join(map(str, one.reference or ()))
            yield one.id, [f"{', '.join(f'{rating:g}' for rating in one.ratings)}: {text}"]
    elif role == "synonyms":
        yield from ((str(n), [", ".join(group)]) for n, group in enumerate(read_synonyms(given), 1))
    elif role == "text":
        yield from ((str(n), [t]) for n, t in enumerate(filter(str.strip, read_corpus(given)), 1))
    else:
        read = read_texts if role == "outputs" else read_peoples_texts
        keyed: Keyed[Any] = read_objects(given) if role == "boxes" else read(given, registry)
        tell(*keyed.readings)
        for way, other in (*other_ways(keyed, "layout="), *other_ways(keyed, "split=")):
            said = f"{{}} reads it as {counted(len(other.values), 'item')}."
            hints.append(advised(keyed.readings[0], said, way))
        yield from ((id, [v] if isinstance(v, str) else list(v)) for id, v in keyed.values.items())


def _facts(scene: Scene) -> list[str]:
    names = {e.id: in_brief(e) for e in scene.entities}
    triples = [f"{names[r.subject]} | {r.predicate} | {names[r.object]}" for r in scene.relations]
    return triples + [names[entity.id] for entity in scene.unrelated()]


def _text(shown: _Shown) -> str:
    lines = [str(shown.reading)]
    width = min(24, max((len(id) for id, _ in shown.items), default=0))
    for id, values in shown.items:
        more = [f"and {len(values) - _MOST_VALUES:,} more"] * (len(values) > _MOST_VALUES)
        cells = [*map(_quoted, values[:_MOST_VALUES]), *more] or ["none"]
        label = _quoted(id)[1:-1]
        if len(label) > width:
            lines.append(f"  {label}")
            label = ""
        lines += [f"  {'' if n else label:<{width}}  {cell}" for n, cell in enumerate(cells)]
    return "\n".join([*lines, *shown.hints, *(f"Warning: {w}" for w in shown.reading.warnings)])


def _quoted(text: str) -> str:
    """Line breaks and a terminal's own codes are shown, not obeyed."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_WIDTH])
    return f'"{shown}{"..." * (len(text) > _WIDTH)}"'


def _record(shown: _Shown) -> dict[str, Any]:
    facts = {key: value for key, value in vars(shown.reading).items() if key[0] != "_"}
    items = [{"id": id, "values": values} for id, values in shown.items]
    return facts | {"warnings": shown.reading.warnings, "items": items}
