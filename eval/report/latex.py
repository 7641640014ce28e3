"""Tables and figures for a paper, at the paper's own size of type, in one column or two.

Nothing is scaled. A table that is too wide is set as blocks of columns, one below another, and one
that is too long goes on in another float: longtable does not work in two columns.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich.cells import cell_len

from nlgkit.eval.report.cells import Cell, ResultTable, one_line
from nlgkit.eval.report.plots import ScorePlot

# Widths are in em, so that they hold at any size of type. The page is the narrowest of the class
# article's, and the column is ACL's.
PAGE, COLUMN = 32.5, 19.5
# Lines that fit on a page of that class at 12 pt, the caption among them.
LINES = 35
_GAP = 0.8
_LONGEST_HEADING = 7.5
# LaTeX gives up when more floats than about fifty wait for a place.
_FLOATS_AT_ONCE = 12

_SIGNS = ("geq", "leq", "neq", "infty", "rightarrow", "leftarrow", "uparrow")
# Those that name a setting, as in β=0.5.
_GREEK = "αβγδεηθκλμπρστφωΔ"
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon eta theta kappa lambda mu pi rho sigma tau phi omega Delta"
)
_ESCAPES = str.maketrans(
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
        **{sign: f"$\\{name}$" for sign, name in zip("≥≤≠∞→←↑", _SIGNS, strict=True)},
        **{
            letter: f"$\\{name}$" for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)
        },
        "−": "$-$",
    }
)
# Of Computer Modern, which is wider than Times. Any other letter has half an em.
_WIDTHS = {
    **dict.fromkeys("il.,:;'!|[]", 0.28),
    **dict.fromkeys("fj -", 0.34),
    **dict.fromkeys("rstI()", 0.4),
    **dict.fromkeys("bdhnpuvxykq", 0.56),
    **dict.fromkeys("ABCDEFGHKLNOPQRTUVXYw=+<>&@±≈_", 0.78),
    **dict.fromkeys("m%#", 0.84),
    **dict.fromkeys("MW", 1.03),
}
_BOLD, _SMALL = 1.16, 0.86


@dataclass(frozen=True)
class _Column:
    """Set in LaTeX: its heading, and a text for each line."""

    align: str
    heading: str
    cells: Sequence[str]
    width: float
    #: In lines, the heading's first.
    heights: Sequence[int]


#: Some columns, and some lines.
_Block = tuple[Sequence[_Column], range]


def to_latex(table: ResultTable, width: float = PAGE) -> str:
    if table.square and sum(c.width for c in _columns(table, width)) > width:
        table = table.numbered()
    floats = _floats(table, width)
    widest = max(sum(c.width for c in columns) for blocks in floats for columns, _ in blocks)
    kind = "table" if widest - _GAP <= COLUMN else "table*"
    lines = [r"% Needs \usepackage{booktabs}"]
    for n, blocks in enumerate(floats):
        lines += [r"\clearpage"] * (n > 0 and n % _FLOATS_AT_ONCE == 0)
        lines += [
            f"\\begin{{{kind}}}[tp]",
            r"\centering",
            f"\\setlength{{\\tabcolsep}}{{{_GAP / 2}em}}",
        ]
        lines += ["\n\\par\\medskip\n".join(_tabular(table, *block) for block in blocks)]
        caption = f"{table.title}, continued." if n else f"{table.title}. {table.caption}"
        label = f"tab:{table.name}" + f"-{n + 1}" * bool(n)
        lines += [f"\\caption{{{escape(caption)}}}\\label{{{label}}}", f"\\end{{{kind}}}"]
    return "\n".join(lines) + "\n"


def columns_on_a_page(table: ResultTable, width: float = PAGE) -> int:
    """How many columns of numbers the first float has, where it has all their lines."""
    first = _floats(table, width)[0]
    whole = [columns for columns, lines in first if len(lines) == len(table.lines)]
    return sum(len(columns) - table.labels for columns in whole or [first[0][0]])


def to_pgfplots(plot: ScorePlot) -> str:
    template = _templates().get_template("figure.tex.j2")
    longest = max(map(_width, plot.ticks))
    entry = max((_width(series.name) for series in plot.series), default=0) + 3.5
    names = _shortened(plot.ticks, COLUMN)
    return template.render(
        names=[_boxed(name, COLUMN, "b")[0] for name in names],
        name_lines=max(_boxed(name, COLUMN)[1] for name in names),
        plot=plot,
        label=re.sub(r"[^A-Za-z0-9]+", "-", plot.name),
        # Long names get lines of their own, since a column has no room for them beside the plot.
        names_above=plot.of_systems and longest > COLUMN / 2,
        slanted=not plot.of_systems and longest * len(plot.ticks) > 0.8 * COLUMN,
        legend_columns=max(1, min(len(plot.series), int(COLUMN / entry))),
    )


def _shortened(names: Sequence[str], width: float) -> Sequence[str]:
    """Names that are too wide lose the parts which they all have, but for the first."""
    long = {
        name: re.findall(r"[^-_/\s]+[-_/\s]*|.", name) for name in names if _width(name) > width
    }
    common = set.intersection(*map(set, long.values())) if len(long) > 1 else set()
    short = {
        name: re.sub("…+", "…", parts[0] + "".join("…" if p in common else p for p in parts[1:]))
        for name, parts in long.items()
    }
    return (
        [short.get(name, name) for name in names] if len({*short.values()}) == len(long) else names
    )


def escape(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


@cache
def _templates() -> Environment:
    jinja = Environment(
        *("((*", "*))", "(((", ")))", "((=", "=))"),
        loader=PackageLoader("nlgkit.templates", "latex"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters["tex"] = escape
    jinja.filters["boxed"] = lambda text, width: _boxed(text, width, "b")[0]
    return jinja


def _floats(table: ResultTable, width: float) -> list[list[_Block]]:
    room = LINES - math.ceil(_width(f"Table 10: {table.title}. {table.caption}") / (0.9 * width))
    floats: list[list[_Block]] = [[]]
    used = 0.0
    for columns in _side_by_side(_columns(table, width), table.labels, width):
        heading, *heights = map(max, zip(*(column.heights for column in columns), strict=True))
        frame = heading + 2  # the rules, and the space below
        for lines in _runs(heights, room - frame):
            height = frame + sum(heights[at] for at in lines)
            if floats[-1] and used + height > room:
                floats.append([])
                used = 0
            floats[-1].append((columns, lines))
            used += height
    return floats


def _side_by_side(columns: Sequence[_Column], labels: int, width: float) -> list[list[_Column]]:
    blocks = [list(columns[:labels])]
    for column in columns[labels:]:
        if blocks[-1][labels:] and sum(c.width for c in (*blocks[-1], column)) - _GAP > width:
            blocks.append(list(columns[:labels]))
        blocks[-1].append(column)
    return blocks


def _runs(heights: Sequence[int], room: float) -> Iterator[range]:
    start = used = 0
    for at, height in enumerate(heights):
        if used and used + height > room:
            yield range(start, at)
            start, used = at, 0
        used += height
    yield range(start, len(heights))


def _columns(table: ResultTable, width: float) -> list[_Column]:
    cells = [[line.cells[n] for line in table.lines] for n in range(len(table.header))]
    named = list(zip(table.header, cells, strict=True))
    numbers = [_numbers(*column) for column in named[table.labels :]]
    texts = [[heading, *(cell.text for cell in own)] for heading, own in named[: table.labels]]
    wanted = [max(map(_width, own)) for own in texts]
    room = width - max((column.width for column in numbers), default=0) - _GAP * (len(texts) - 1)
    if sum(wanted) + sum(column.width for column in numbers) > width and numbers[1:]:
        room = min(room, max(0.6 * width, min(sum(wanted), 12)))
    # The narrowest are served first, and the widest share what is left.
    for n, at in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        wanted[at] = max(min(wanted[at], room / (len(wanted) - n)), min(wanted[at], 3))
        room -= wanted[at]
    return [*map(_texts, texts, wanted), *numbers]


def _texts(texts: Sequence[str], width: float) -> _Column:
    (heading, *cells), heights = zip(*(_boxed(text, width) for text in texts), strict=True)
    return _Column("l", heading, cells, width + _GAP, heights)


def _numbers(heading: str, cells: Sequence[Cell]) -> _Column:
    """Margins and signs have a column of their own, so that the numbers stand below each other."""
    tails = [(f"±{cell.margin}" if cell.margin else "") + cell.flags for cell in cells]
    texts = [f"\\textbf{{{escape(c.text)}}}" if c.best else escape(c.text) for c in cells]
    width = max((_width(c.text) * (_BOLD if c.best else 1) for c in cells), default=0)
    width += (0.2 + _SMALL * max(map(_width, tails))) if any(tails) else 0
    room = min(_width(heading), max(width, _LONGEST_HEADING))
    title, height = _boxed(heading, room, "b", r"\raggedleft")
    heights = [height, *[1] * len(cells)]
    if not any(tails):
        return _Column("r", title, texts, max(width, room) + _GAP, heights)
    texts = [
        f"{text} & " + (f"\\,{{\\footnotesize {escape(tail)}}}" if tail else "")
        for text, tail in zip(texts, tails, strict=True)
    ]
    return _Column(
        "r@{}l", f"\\multicolumn{{2}}{{c}}{{{title}}}", texts, max(width, room) + _GAP, heights
    )


def _boxed(
    text: str, width: float, side: str = "t", ragged: str = r"\raggedright"
) -> tuple[str, int]:
    """The text, broken into lines if it is wider than `width`; and about how many it takes."""
    if _width(text) <= width:
        return escape(text), 1
    most = max(1, int(width))  # so many of the widest letters
    pieces = re.findall(r"[^-\s_|=/,:+]+[-\s_|=/,:+]*|.", one_line(text))
    pieces = [
        part
        for piece in pieces
        for part in ([piece] if _width(piece) <= width else re.findall(f".{{1,{most}}}", piece))
    ]
    height, used = 1, 0.0
    for size in map(_width, pieces):
        height, used = (height + 1, size) if used + size > width else (height, used + size)
    broken = "".join(
        piece.translate(_ESCAPES) + r"\allowbreak{}" * (piece[-1] != " ") for piece in pieces
    )
    return f"\\parbox[{side}]{{{width:.1f}em}}{{{ragged}\\strut {broken}\\strut}}", height


def _width(text: str) -> float:
    return sum(_WIDTHS.get(letter) or 0.51 * cell_len(letter) for letter in text)


def _tabular(table: ResultTable, columns: Sequence[_Column], places: range) -> str:
    lines = [f"\\begin{{tabular}}{{@{{}}{''.join(c.align for c in columns)}@{{}}}}", r"\toprule"]
    headings = [column.heading for column in columns]
    headings[-1] = headings[-1].replace(r"\multicolumn{2}{c}", r"\multicolumn{2}{c@{}}")
    lines += [" & ".join(headings) + r" \\", r"\midrule"]
    for at in places:
        if at > places.start and table.lines[at].control != table.lines[at - 1].control:
            lines.append(r"\midrule")
        lines.append(" & ".join(column.cells[at] for column in columns) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])
