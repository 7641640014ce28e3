import csv
import html
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from nlgkit.eval.report.cells import Cell, Line, ResultTable, number, one_line
from nlgkit.eval.report.export import csv_lines, to_csv, to_markdown, to_text
from nlgkit.eval.report.latex import to_latex
from nlgkit.eval.report.tables import profile

SCORES = ResultTable(
    "t",
    "Scores",
    ["System", "bleu"],
    [
        Line([Cell("glue"), Cell("2.00", 2.0, (1.0, 4.0), best=True)]),
        Line([Cell("salad"), number(None)], control=True),
    ],
)


def holding(text):
    return ResultTable("t", "Title", ["System"], [Line([Cell(text)])])


def test_each_format_of_a_small_table():
    rows = ["System,bleu,bleu low,bleu high", "glue,2.0,1.0,4.0", "salad,,,"]
    assert to_csv(SCORES).splitlines() == rows
    assert "| glue | **2.00** ±1.50 |\n| *salad* | – |" in to_markdown(SCORES)
    latex = "glue & \\textbf{2.00} & \\,{\\footnotesize $\\pm$1.50} \\\\\n\\midrule\nsalad & --"
    assert latex in to_latex(SCORES)


@given(st.text("ab1 <>&|\\`*_[]()!#$~;:/\n=%"))
def test_markdown_renders_any_text_as_itself(text):
    page = MarkdownIt("js-default", {"html": True}).render(to_markdown(holding(f"a{text}")))
    [cell] = re.findall("<td>(.*)</td>", page)
    assert "<" not in cell
    assert html.unescape(cell) == one_line(f"a{text}")


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("50% & $x_1$", r"50\% \& \$x\_1\$"),
        ("<script>", r"\textless{}script\textgreater{}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[1]\n\n~^#", r"{[}1{]} \textasciitilde{}\textasciicircum{}\#"),
    ],
)
def test_latex_keeps_text(text, latex):
    assert f"\n{latex} \\\\\n" in to_latex(holding(text))


def test_latex_breaks_a_long_name_and_a_long_table_and_scales_nothing():
    long = to_latex(ResultTable("t", "", SCORES.header, SCORES.lines * 30))
    assert (long.count(r"\begin{table}"), long.count("glue")) == (2, 30)
    assert r"\parbox" in to_latex(holding("x" * 80))
    assert r"\resizebox" not in to_latex(holding("x" * 80))


def test_csv_holds_no_formula_but_keeps_negative_numbers():
    written = "".join(csv_lines([["=1+1", "+1", "-1", "@a", "\t=1", "a\r\nb", -1.5]]))
    [row] = csv.reader(io.StringIO(written, newline=""))
    assert row == ["'=1+1", "'+1", "'-1", "'@a", "'\t=1", "a\r\nb", "-1.5"]


def test_a_narrow_terminal_gets_blocks_and_no_control_codes():
    cells = [Cell("[bold]\x1b[2Jname"), *(number(100 + n) for n in range(12))]
    text = to_text(ResultTable("t", "Title", ["System", *"abcdefghijkl"], [Line(cells)]), 50)
    assert max(map(len, text.splitlines())) <= 50
    assert re.findall(r"1\d\d\.00", text) == [f"{100 + n}.00" for n in range(12)]
    assert "[bold]" in text
    assert "\x1b" not in text


def test_length_and_variety(world):
    texts = ["A big red bus.", "A big red bus.", "a big red car today", ""]
    result = world.compare(source=world.scenes[:4], generators=[], systems={"x": texts})
    cells = profile(result).lines[0].cells
    assert [cell.text for cell in cells[:6]] == ["x", "a big red (75%)", "3.2", "6", "75.0", "50.0"]
