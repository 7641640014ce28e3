"""Records that each hold an item's facts in one field, as slots or as triples, beside its texts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats import choosing
from nlgkit.formats.building import Fact, Facts, scene_of, triple_fact
from nlgkit.formats.cells import Unpacker, literal
from nlgkit.formats.given import Given
from nlgkit.formats.keying import chosen_rows, ids_of
from nlgkit.formats.names import first_named, is_prose, looks_like_ids, named_fields
from nlgkit.formats.nested import text_of
from nlgkit.formats.options import words
from nlgkit.formats.readings import doubt, listed
from nlgkit.formats.records import Records, Row, brief
from nlgkit.formats.slots import are_slot_lists, parse_slots, slot_scenes
from nlgkit.formats.text import compose, located
from nlgkit.formats.triple_tables import PARTS
from nlgkit.scene import Scene

SLOT_FIELDS = ("mr", "meaning_representation")
_TRIPLE_FIELDS = ("tripleset", "triples", "modified_triple_sets")
_INPUT_FIELDS = ("input", "source", "src", "facts", "slots", "da", "dialog_act", "dialogue_act")

#: A place for messages, an id, and the record.
_Item = tuple[str, str, dict[str, Any]]


def facts_field(sample: choosing.Sample) -> str | None:
    """The field that holds whole items' facts, if there is one."""
    for path, values in sample.items():
        if first_named([path.partition(".")[0]], _TRIPLE_FIELDS) and any(map(_are_triples, values)):
            return path
    if (name := first_named(sample, _INPUT_FIELDS)) and all(map(_are_triples, sample[name])):
        return name
    if (name := first_named(sample, SLOT_FIELDS)) and any(map(parse_slots, sample[name])):
        return name
    slotted = [name for name, values in sample.items() if are_slot_lists(values[:20])]
    # Among a row's other attributes, `a=1; b=2` is one more value.
    others = (n for n in sample if n not in slotted and not looks_like_ids(n))
    alone = "name" not in sample and all(is_prose(sample[name]) for name in others)
    return first_named(slotted, _INPUT_FIELDS) or (slotted[0] if slotted and alone else None)


def _are_triples(value: Any) -> bool:
    found = _triples(value)
    if not isinstance(found, list | tuple) or not found:
        return False
    return "|" in found[0] if isinstance(found[0], str) else isinstance(found[0], list | dict)


def _triples(value: Any) -> Any:
    """The list, which a cell has written out, and Hugging Face's WebNLG keeps in a list of sets."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError):
            value = literal(value)
    if isinstance(value, Mapping):
        value = value.get("mtriple_set")
    is_set = isinstance(value, list) and len(value) == 1 and isinstance(value[0], list)
    return value[0] if is_set and all(" | " in str(part) for part in value[0]) else value


def record_facts(records: Records, field: str, file: Given) -> Facts:
    rows = chosen_rows(records.rows, file)
    sample = choosing.sample_of(rows)
    are_triples = any(map(_are_triples, sample[field]))
    rest = {name: values for name, values in sample.items() if name != field}
    texts = named_fields(file, "text", list(rest)) or []
    if not texts and choosing.likely_texts(rest, "references"):
        texts = choosing.text_fields(rest, "references", file)
    key = choosing.id_field(rows, [name for name in rest if name not in texts], file, False)
    ids = ids_of(rows, key, file) if key else None
    if not ids and not are_triples and not file.has("id"):
        key, ids = field, ids_of(rows, field, file)  # as E2E's outputs and references go
    if not ids and field == "tripleset" and not file.has("id"):
        key, ids = "Id1 onwards, as in DART's XML", [f"Id{n + 1}" for n in range(len(rows))]
    file.reading.id, file.reading.fields = key if ids else None, (field, *texts)
    file.reading.layout += ", lists of triples" if are_triples else ", slot lists"
    ids = ids or [str(n + 1) for n in range(len(rows))]
    if unused := choosing.unused_texts({n: rest[n] for n in rest if n != key}, texts):
        what = f"the text in {listed(unused)} is not used. To take it for references, write {{}}"
        doubt(file.reading, what, words("text", unused[0]))
    firsts = one_each(rows, ids, lambda record: compose(str(record.get(field))), file)
    items = ((place, id, record.get(field)) for place, id, record in firsts)
    scenes = _triple_scenes(items, file) if are_triples else slot_scenes(items, file)
    references = references_of(rows, ids, texts, records.cells, file)
    kind = first_named(rest, ("category", "domain"))
    kinds = (text_of(record.get(kind)) for _, record in rows) if kind else ()
    return Facts(scenes, references, "13a", categories=dict(zip(ids, kinds, strict=False)))


def references_of(
    rows: Sequence[Row], ids: Sequence[str], fields: Sequence[str], cells: bool, file: Given
) -> dict[str, tuple[str, ...]]:
    """The texts in `fields`, gathered by id."""
    found: dict[str, list[str]] = {id: [] for id in ids} if fields else {}
    unpackers = {
        name: Unpacker([r.get(name) for _, r in rows[:1000]], "references", file, cells=cells)
        for name in fields
    }
    for (place, record), id in zip(rows, ids, strict=True):
        with located(file, place):
            for name, unpacker in unpackers.items():
                texts = unpacker.texts(record.get(name))
                found[id] += [" ".join(text.split()) for text in texts if text.strip()]
    return {id: tuple(texts) for id, texts in found.items()}


def one_each(
    rows: Sequence[Row], ids: Sequence[str], facts: Callable[[Any], object], file: Given
) -> Iterator[_Item]:
    """Rows with one id are one item, so they must have the same `facts`."""
    seen: dict[str, dict[str, Any]] = {}
    for (place, record), id in zip(rows, ids, strict=True):
        if seen.setdefault(id, record) is record:
            yield place, id, record
        elif facts(seen[id]) != facts(record):
            cause = f"the id {id!r} comes again with other facts; for an item a row, write {{}}"
            raise file.refusal(cause, "id=none", place=place)


def _triple_scenes(items: Iterator[tuple[str, str, Any]], file: Given) -> Iterator[Scene]:
    for place, id, value in items:
        with located(file, place):
            if not isinstance(triples := _triples(value), list | tuple) or not triples:
                raise InputError(f"expected a list of triples, found {brief(value)}")
            scene = scene_of(id, map(_fact, triples))
        yield scene


def _fact(triple: Any) -> Fact:
    if isinstance(triple, str):
        return triple_fact(compose(triple))
    if isinstance(triple, Mapping):
        keys = [first_named(triple, names) for names in PARTS.values()]
        triple = [triple[key] for key in keys] if all(keys) else triple
    if not isinstance(triple, list | tuple) or any(isinstance(p, list | Mapping) for p in triple):
        raise InputError(f"expected [subject, predicate, object], found {brief(triple)}")
    return triple_fact(map(text_of, triple))
