"""CSV and TSV as spreadsheets save them: any delimiter, a title above the header, empty rows."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from nlgkit.errors import InputError
from nlgkit.formats.text import PathLike, short_lines

#: Each column's own name, and the headers that mean it, the most telling first.
Columns = Mapping[str, Sequence[str]]

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30  # lines
_LONGEST_HEADER = 20_000  # characters
# Most TSV is written without quoting, so a cell may simply begin with a quoted word.
_BARE_QUOTE = re.compile(r'(?<![^\t])"[^"\t]++"[^"\t][^\t]*')


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    headings: list[str]
    positions: dict[str, list[int]]


def parse_table(
    lines: Iterator[str],
    path: PathLike,
    columns: Columns,
    required: Collection[str],
    repeatable: Collection[str] = (),
) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """Each row's place and cells, under the columns' own names. Absent columns are left out.

    A repeatable column may come many times: `caption 1`, `caption 2`.
    """
    head, lines = table_head(lines, path)
    header = find_header(head, columns, required, repeatable)
    if header is None:
        wanted = "; ".join(" or ".join(columns[name][:3]) for name in required)
        raise InputError(f"found no header row that names these columns: {wanted}", path)
    for name, found in header.positions.items():
        if len(found) > 1 and name not in repeatable:
            cause = f"{len(found)} columns could be the {name!r} column; keep one"
            raise InputError(cause, path, f"line {header.line}")
    for place, cells in _rows(islice(lines, header.line, None), path, header):
        yield place, {name: [cells[i] for i in found] for name, found in header.positions.items()}


def table_head(lines: Iterator[str], path: PathLike) -> tuple[list[str], Iterator[str]]:
    """The lines in which a header may stand, and all the lines again."""
    lines = short_lines(lines, path)
    head = list(islice(lines, _HEADER_WITHIN))
    return head, chain(head, lines)


def find_header(
    lines: Sequence[str],
    columns: Columns,
    required: Collection[str],
    repeatable: Collection[str] = (),
) -> Header | None:
    """The line that names most of the columns, and all the required ones."""
    headers = []
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        for delimiter in _DELIMITERS if len(line) < _LONGEST_HEADER else "":
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            names = [field_name(cell) for cell in cells]
            found = {
                name: positions
                for name, headings in columns.items()
                if (positions := _positions(names, headings, name in repeatable))
            }
            if all(name in found for name in required):
                headers.append(Header(number, delimiter, cells, found))
    return max(headers, key=lambda header: len(header.positions), default=None)


@lru_cache(maxsize=1024)
def field_name(heading: str) -> str:
    """`Image ID`, `image_id` and `imageId` are one name."""
    return re.sub(r"[\W_]", "", heading).lower()


def _positions(names: list[str], headings: Sequence[str], numbered: bool) -> list[int]:
    stems = [name.rstrip("0123456789") for name in names] if numbered else names
    present = {*names, *stems}
    for wanted in map(field_name, headings):
        if wanted in present:
            return [i for i, name in enumerate(names) if wanted in (name, stems[i])]
    return []


def _rows(lines: Iterator[str], path: PathLike, header: Header) -> Iterator[tuple[str, list[str]]]:
    width = len(header.headings)
    spaced = header.delimiter != "\t"
    ended = (line + "\n" for line in _well_quoted(lines, header.delimiter))
    reader = csv.reader(ended, delimiter=header.delimiter, skipinitialspace=spaced, strict=True)
    while True:
        place = f"line {header.line + reader.line_num + 1}"
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            cause = (
                f'{error}; a cell that holds a quote goes in quotes, with the quote doubled ("")'
            )
            raise InputError(cause, path, place) from None
        # With one column, items are matched by line, and an empty one must keep its place.
        if width > 1 and (not any(cells) or cells == header.headings):
            continue
        if width == 1 and header.delimiter == "\t":
            cells = [" ".join(cells)]
        if any(cells[width:]):
            cause = (
                f"the row has {len(cells)} cells and the header {width}; "
                f"put straight quotes around a cell that holds {header.delimiter!r}"
            )
            raise InputError(cause, path, place)
        yield place, cells + [""] * (width - len(cells))


def _well_quoted(lines: Iterator[str], delimiter: str) -> Iterator[str]:
    """Mends quotes that a word processor curled, and those that a TSV writer did not double."""
    edge = f"[^{delimiter}]"
    curled = re.compile(f"(?<!{edge}) ?“(?:[^“”]|[“”]{{2}})*+”(?!{edge})")
    in_cell = False
    for line in lines:
        if not in_cell and "“" in line and '"' not in line:
            yield curled.sub(lambda cell: re.sub("[“”]", '"', cell[0]), line)
        else:
            mended = _BARE_QUOTE.sub(_requote, line) if delimiter == "\t" else line
            in_cell ^= mended.count('"') % 2 == 1
            yield mended


def _requote(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'
