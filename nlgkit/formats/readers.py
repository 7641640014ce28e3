"""The built-in readers of triples. Each format's module is imported only for a file of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nlgkit
from nlgkit.formats.building import Facts, without_missing
from nlgkit.formats.given import RECORD_OPTIONS, Given, as_given
from nlgkit.formats.records import as_records, is_json, json_values
from nlgkit.formats.text import (
    MAX_DOCUMENT,
    compose,
    is_stored,
    is_xml,
    join_lines,
    located,
    peek,
    raw_lines,
    suffix,
)
from nlgkit.formats.triples import parse_notation

if TYPE_CHECKING:
    from nlgkit.formats.webnlg import Entry

_RDF_SUFFIXES = (".nt", ".ttl")
_RDF_START = r"\s*((?i:@?(prefix\s+\S*:|base)\s*<)|(<[a-z]+:[^\s<>]+>|_:\S+)\s+(<[a-z]+:|a\s))"


def read_triples(given: Any) -> Iterator[nlgkit.Scene]:
    return open_triples(as_given(given, "triples")).scenes


def open_triples(file: Given) -> Facts:
    """Any file or table of facts, told apart by its content, since a pipe has no suffix."""
    return _present(_open(file), file)


def open_webnlg(file: Given) -> Facts:
    from nlgkit.formats.webnlg import read_webnlg

    return _present(_with_texts(read_webnlg(file)), file)


def _open(file: Given) -> Facts:
    if file.data is not None or is_stored(file):
        from nlgkit.formats.fact_documents import python_facts
        from nlgkit.formats.fact_tables import stored_facts

        return stored_facts(file) or python_facts(file)
    first, lines = peek(raw_lines(file, MAX_DOCUMENT))
    if not first:
        return Facts(iter(()))
    if is_xml(first):
        from nlgkit.formats.webnlg import parse_webnlg

        return _with_texts(parse_webnlg(compose(join_lines(lines, file)), file))
    if is_json(file, first) and suffix(file) not in _RDF_SUFFIXES:
        return _open_json(json_values(lines, file), file)
    return _open_text(lines, file)


def _open_json(values: Iterator[tuple[str, Any]], file: Given) -> Facts:
    head = list(islice(values, 1))
    values = chain(head, values)
    is_record = head and isinstance(head[0][1], dict)
    if is_record and "entities" in head[0][1] and not any(map(file.has, RECORD_OPTIONS)):
        from nlgkit.formats.scenes import parse_scenes

        return Facts(parse_scenes(as_records(values, file), file), stored=True)
    from nlgkit.formats.fact_documents import json_facts

    return json_facts(values, file)


def _open_text(lines: Iterator[str], file: Given) -> Facts:
    start, lines = peek(lines, comments=True)
    if suffix(file) in _RDF_SUFFIXES or re.match(_RDF_START, start):
        with located(file):
            from nlgkit.formats.rdf import rdf_facts

        return rdf_facts(join_lines(lines, file), file)
    if start.lstrip().startswith(("<", "#")) or not start:
        is_table = suffix(file) in {".csv", ".tsv"}
    else:
        from nlgkit.formats.slots import are_slot_lines, line_scenes
        from nlgkit.formats.tables import table_head

        head, lines = table_head(lines, file)
        if are_slot_lines(head):
            return Facts(line_scenes(lines, file), tokenize="13a")
        # Words without brackets are a table's header, or a title above it.
        is_table = suffix(file) in {".csv", ".tsv"} or set("<>").isdisjoint(start.lstrip()[1:])
    if is_table:
        from nlgkit.formats.fact_tables import table_facts

        return table_facts(lines, file)
    file.reading.layout = "the paper's notation"
    return Facts(parse_notation(lines, file))


def _with_texts(entries: Iterable[Entry]) -> Facts:
    entries = list(entries)
    return Facts(
        (entry.scene for entry in entries),
        {entry.scene.id: entry.references for entry in entries},
        categories={entry.scene.id: entry.category for entry in entries if entry.category},
    )


def _present(facts: Facts, file: Given) -> Facts:
    return facts._replace(scenes=without_missing(facts.scenes, file.reading, stored=facts.stored))


class Text(nlgkit.Reader):
    """Scenes, the paper's notation, tables, records, slot lists or RDF, told apart by content."""

    name = "text"
    suffixes = (".jsonl", ".json", ".ndjson", ".txt", ".csv", ".tsv", ".xlsx", ".parquet")

    def read(self, path: Path) -> Iterable[nlgkit.Scene]:
        return read_triples(path)


class WebNLG(nlgkit.Reader):
    """WebNLG's XML, a file or a folder, with its references."""

    name = "webnlg"
    suffixes = (".xml",)
    tokenize = "13a"

    def read(self, path: Path) -> Iterable[nlgkit.Scene]:
        return open_webnlg(Given(path, "triples")).scenes

    def references(self, path: Path) -> Mapping[str, Sequence[str]]:
        return open_webnlg(Given(path, "triples")).references


@nlgkit.hookimpl
def nlgkit_readers() -> list[type[nlgkit.Reader]]:
    return [Text, WebNLG]
