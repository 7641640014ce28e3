"""Tables for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from nlgkit.eval.tables.table import Cell, Table, one_line

GAP = "  "


def to_text(table: Table, width: int) -> str:
    """Columns that do not fit go in another block below, so that no number is ever cut short."""
    names, *columns = (_column(table, n) for n in range(len(table.header)))
    blocks = [[names]]
    for column in columns:
        if len(blocks[-1]) > 1 and cell_len(GAP.join(c[0] for c in (*blocks[-1], column))) > width:
            blocks.append([names])
        blocks[-1].append(column)
    shown = "\n\n".join(_block(table, block) for block in blocks)
    caption = textwrap.fill(table.caption.replace("Bold:", "*"), width)
    return f"{table.title}\n{shown}\n{caption}".rstrip()


def _column(table: Table, n: int) -> list[str]:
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


def _block(table: Table, columns: Sequence[Sequence[str]]) -> str:
    header, *rows = (GAP.join(row) for row in zip(*columns, strict=True))
    rule = "-" * cell_len(header)
    if systems := sum(not line.control for line in table.lines) % len(rows):
        rows.insert(systems, rule)
    return "\n".join(line.rstrip() for line in (header, rule, *rows))
