"""A table, and its writers: Markdown, LaTeX, CSV and a terminal. A cell's text stays text."""

from __future__ import annotations

import csv
import io
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len, set_cell_size

MISSING = "–"

# A table of more characters across than this would run off the page, so it is scaled to fit.
LATEX_WIDTH = 65
# A table of more lines than this needs several pages.
LATEX_LINES = 40

_LATEX = str.maketrans(
    {
        **{c: f"\\{c}" for c in "&%$#_{}"},
        # At the start of a row, these would be read as arguments of the line break before it.
        **{c: f"{{{c}}}" for c in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "±": r"$\pm$",
        "≈": r"$\approx$",
        "†": r"$\dagger$",
        "↓": r"$\downarrow$",
    }
)

GAP = "  "


@dataclass(frozen=True)
class Cell:
    """A number as it is shown and as it is, or a plain text."""

    text: str
    value: float | None = None
    interval: tuple[float, float] | None = None
    best: bool = False
    #: Not the best, but not significantly worse.
    tied: bool = False
    #: The controls that this score does not beat.
    unbeaten: tuple[str, ...] = ()
    #: Why there is no number.
    reason: str | None = None

    @property
    def margin(self) -> str | None:
        """Half the interval's width, to put after a plus-minus sign."""
        if self.interval is None:
            return None
        low, high = self.interval
        return f"{(high - low) / 2:.2f}"

    @property
    def flags(self) -> str:
        return "≈" * self.tied + "†" * bool(self.unbeaten)


@dataclass(frozen=True)
class Line:
    """Controls stand apart, below the systems."""

    cells: Sequence[Cell]
    control: bool = False


@dataclass(frozen=True)
class ResultTable:
    """The first `labels` columns hold text, and the others numbers. `name` names its files."""

    name: str
    title: str
    header: Sequence[str]
    lines: Sequence[Line]
    caption: str = ""
    labels: int = 1
    #: Whether its columns are its lines again.
    square: bool = False

    def numbered(self) -> ResultTable:
        """A square table made narrow: its columns go by the numbers of its lines."""
        lines = [
            Line([Cell(f"({n}) {line.cells[0].text}"), *line.cells[1:]])
            for n, line in enumerate(self.lines, 1)
        ]
        header = [self.header[0], *(f"({n})" for n in range(1, len(lines) + 1))]
        return replace(self, header=header, lines=lines)


def number(value: float | None, style: str = ".2f") -> Cell:
    return Cell(MISSING) if value is None else Cell(format(value, style), value)


def one_line(text: str) -> str:
    """The text without line breaks or the control codes that a terminal would obey."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def to_markdown(table: ResultTable) -> str:
    def cell(cell: Cell) -> str:
        text = f"**{_markdown(cell.text)}**" if cell.best else _markdown(cell.text)
        return " ".join(filter(None, (text, cell.margin and f"±{cell.margin}", cell.flags)))

    rule = ["---" if n < table.labels else "---:" for n in range(len(table.header))]
    rows = [[_markdown(name) for name in table.header], rule]
    for line in table.lines:
        first, *rest = map(cell, line.cells)
        rows.append([f"*{first}*" if line.control else first, *rest])
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"{body}\n\n{_markdown(f'{table.title}. {table.caption}')}\n"


def to_latex(table: ResultTable) -> str:
    def cell(cell: Cell) -> str:
        text = f"\\textbf{{{_latex(cell.text)}}}" if cell.best else _latex(cell.text)
        after = (f"±{cell.margin}" if cell.margin else "") + cell.flags
        return f"{text}\\,{{\\scriptsize {_latex(after)}}}" if after else text

    table = table.numbered() if table.square and _width(table) > LATEX_WIDTH else table
    columns = ("l" * table.labels).ljust(len(table.header), "r")
    head = [r"\toprule", " & ".join(map(_latex, table.header)) + r" \\", r"\midrule"]
    body = []
    for position, line in enumerate(table.lines):
        if position and line.control != table.lines[position - 1].control:
            body.append(r"\midrule")
        body.append(" & ".join(map(cell, line.cells)) + r" \\")
    caption = f"\\caption{{{_latex(f'{table.title}. {table.caption}')}}}\\label{{tab:{table.name}}}"
    wide = _width(table) > LATEX_WIDTH
    if len(table.lines) > LATEX_LINES:
        size = r"\tiny\setlength{\tabcolsep}{2pt}" if wide else ""
        lines = [r"% Needs \usepackage{booktabs,longtable}", "{" + size]
        lines += [f"\\begin{{longtable}}{{{columns}}}", *head, r"\endhead", *body]
        lines += [r"\bottomrule", caption, r"\end{longtable}}"]
    else:
        lines = [r"% Needs \usepackage{booktabs,graphicx}", r"\begin{table*}", r"\centering"]
        lines += [r"\resizebox{\linewidth}{!}{%"] * wide
        lines += [f"\\begin{{tabular}}{{{columns}}}", *head, *body, r"\bottomrule"]
        lines += [r"\end{tabular}" + "}" * wide, caption, r"\end{table*}"]
    return "\n".join(lines) + "\n"


def to_csv(table: ResultTable) -> str:
    """Unrounded numbers, and two more columns for each one that has intervals."""
    ranged = {n for line in table.lines for n, cell in enumerate(line.cells) if cell.interval}
    header: list[str | float | None] = []
    for n, name in enumerate(table.header):
        name = name.removesuffix(" ↓")
        header += [name, f"{name} low", f"{name} high"] if n in ranged else [name]
    rows = [header]
    for line in table.lines:
        row: list[str | float | None] = []
        for n, cell in enumerate(line.cells):
            row.append(cell.text if n < table.labels else cell.value)
            if n in ranged:
                row += cell.interval or (None, None)
        rows.append(row)
    return "".join(csv_lines(rows))


def csv_lines(rows: Iterable[Sequence[str | float | None]]) -> Iterator[str]:
    """CSV in which no text is one that a spreadsheet would run as a formula."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(_inert(v) if isinstance(v, str) else v for v in row)
        yield line.getvalue()


#: Each format's name, its files' suffix and its writer.
FORMATS: dict[str, tuple[str, Callable[[ResultTable], str]]] = {
    "markdown": ("md", to_markdown),
    "latex": ("tex", to_latex),
    "csv": ("csv", to_csv),
}


def _width(table: ResultTable) -> int:
    rows = [[cell.text + (cell.margin or "") for cell in line.cells] for line in table.lines]
    return sum(2 + max(map(len, column)) for column in zip(table.header, *rows, strict=True))


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _latex(text: str) -> str:
    return one_line(text).translate(_LATEX)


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
