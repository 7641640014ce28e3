"""Tables as Markdown, LaTeX and CSV. Whatever a cell holds stays text in each."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from nlgkit.eval.tables.table import Cell, Table, one_line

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


def to_markdown(table: Table) -> str:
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


def to_latex(table: Table) -> str:
    def cell(cell: Cell) -> str:
        text = f"\\textbf{{{_latex(cell.text)}}}" if cell.best else _latex(cell.text)
        after = (f"±{cell.margin}" if cell.margin else "") + cell.flags
        return f"{text}\\,{{\\scriptsize {_latex(after)}}}" if after else text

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


def to_csv(table: Table) -> str:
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
FORMATS: dict[str, tuple[str, Callable[[Table], str]]] = {
    "markdown": ("md", to_markdown),
    "latex": ("tex", to_latex),
    "csv": ("csv", to_csv),
}


def _width(table: Table) -> int:
    rows = [[cell.text + (cell.margin or "") for cell in line.cells] for line in table.lines]
    return sum(2 + max(map(len, column)) for column in zip(table.header, *rows, strict=True))


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _latex(text: str) -> str:
    return one_line(text).translate(_LATEX)
