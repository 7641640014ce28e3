"""Writing a table as Markdown, as CSV or for a terminal. A cell's text stays text."""

from __future__ import annotations

import csv
import io
import re
import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from nlgkit.eval.report.cells import Cell, ResultTable, one_line
from nlgkit.eval.report.latex import to_latex

GAP = "  "


def to_markdown(table: ResultTable) -> str:
    def cell(cell: Cell) -> str:
        text = f"**{_markdown(cell.text)}**" if cell.best else _markdown(cell.text)
        return " ".join(filter(None, (text, cell.margin and f"±{cell.margin}", cell.flags.strip())))

    rule = ["---" if n < table.labels else "---:" for n in range(len(table.header))]
    rows = [[_markdown(name) for name in table.header], rule]
    for line in table.lines:
        first, *rest = map(cell, line.cells)
        rows.append([f"*{first}*" if line.control else first, *rest])
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"{body}\n\n{_markdown(f'{table.title}. {table.caption}')}\n"


def to_csv(table: ResultTable) -> str:
    """Unrounded numbers, with more columns for their intervals, and for their items and raters."""
    ranged = {n for line in table.lines for n, cell in enumerate(line.cells) if cell.interval}
    header: list[str | float | None] = []
    for n, name in enumerate(table.header):
        name = name.removesuffix(" ↓")
        header += [name, f"{name} low", f"{name} high"] if n in ranged else [name]
    resting = sorted({n for line in table.lines for n, c in enumerate(line.cells) if c.support})
    header += [f"{table.header[n]} {what}" for n in resting for what in ("items", "raters")]
    rows = [header]
    for line in table.lines:
        row: list[str | float | None] = []
        for n, cell in enumerate(line.cells):
            row.append(cell.text if n < table.labels else cell.value)
            if n in ranged:
                row += cell.interval or (None, None)
        rows.append([*row, *(k for n in resting for k in line.cells[n].support or (None, None))])
    return "".join(csv_lines(rows))


def csv_lines(rows: Iterable[Sequence[str | float | None]]) -> Iterator[str]:
    """CSV in which no text is one that a spreadsheet would run as a formula."""
    line = io.StringIO()
    writer = csv.writer(line)
    for row in rows:
        writer.writerow([_inert(value) if isinstance(value, str) else value for value in row])
        yield line.getvalue()
        line.seek(0)
        line.truncate()


#: Each format's name, its files' suffix and its writer.
FORMATS: dict[str, tuple[str, Callable[[ResultTable], str]]] = {
    "markdown": ("md", to_markdown),
    "latex": ("tex", to_latex),
    "csv": ("csv", to_csv),
}


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def terminal_width() -> int:
    return shutil.get_terminal_size((100, 0)).columns


def fits(table: ResultTable, width: int) -> bool:
    """Whether a terminal can show the table in one block."""
    return cell_len(GAP.join(_column(table, n)[0] for n in range(len(table.header)))) <= width


def to_text(table: ResultTable, width: int) -> str:
    """Columns that do not fit go in another block below, so that no number is ever cut short."""
    names, *columns = (_column(table, n) for n in range(len(table.header)))
    blocks = [[names]]
    for column in columns:
        if len(blocks[-1]) > 1 and cell_len(GAP.join(c[0] for c in (*blocks[-1], column))) > width:
            blocks.append([names])
        blocks[-1].append(column)
    shown = "\n\n".join(_block(table, block) for block in blocks)
    caption = textwrap.fill(one_line(table.caption).replace("Bold:", "*"), width)
    return f"{table.title}\n{shown}\n{caption}".rstrip()


def _column(table: ResultTable, n: int) -> list[str]:
    cells = [line.cells[n] for line in table.lines]
    if n < table.labels:
        texts = [one_line(text) for text in (table.header[n], *(cell.text for cell in cells))]
        return [set_cell_size(text, max(map(cell_len, texts))) for text in texts]
    tails = [_tail(cell) for cell in cells]
    texts = [one_line(table.header[n])]
    texts += [c.text + t.ljust(max(map(len, tails))) for c, t in zip(cells, tails, strict=True)]
    return [" " * (max(map(cell_len, texts)) - cell_len(text)) + text for text in texts]


def _tail(cell: Cell) -> str:
    return (f" ±{cell.margin}" if cell.margin else "") + "*" * cell.best + cell.flags


def _block(table: ResultTable, columns: Sequence[Sequence[str]]) -> str:
    header, *rows = (GAP.join(row) for row in zip(*columns, strict=True))
    rule = "-" * cell_len(header)
    if systems := sum(not line.control for line in table.lines) % len(rows):
        rows.insert(systems, rule)
    return "\n".join(line.rstrip() for line in (header, rule, *rows))
