"""How a `Comparison` prints and saves itself, and `open_run`, which gives one from a folder."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nlgkit.eval.comparison import Comparison
from nlgkit.eval.report import findings, tables
from nlgkit.eval.report.choosing import Choice, table_text
from nlgkit.eval.report.display import pages
from nlgkit.eval.report.export import fits, terminal_width, to_text
from nlgkit.eval.report.page import REPORT
from nlgkit.eval.runs.experiment import listed
from nlgkit.eval.runs.folder import check_folder, holding, tell_dropped, write_run
from nlgkit.eval.runs.record import read_run
from nlgkit.eval.scoring.grid import crossing
from nlgkit.formats.text import PathLike
from nlgkit.progress import Progress


def open_run(folder: PathLike) -> Comparison:
    """The run that was saved in `folder`."""
    run = read_run(Path(folder), statistics=True)
    return replace(run, report=Path(folder, REPORT), _presenter=Presenter())


@dataclass(frozen=True)
class Presenter:
    #: The files that saving must not write over.
    inputs: Sequence[PathLike] = ()
    #: Whether the terminal gets the main metrics only.
    brief: bool = True

    def warnings(self, run: Comparison) -> list[str]:
        return [
            *findings.misread(run),
            *findings.too_alike(run),
            *findings.warnings(run, brief=True),
        ]

    def text(self, run: Comparison) -> str:
        width = terminal_width()
        # The paper's table would repeat a long list, for a metric that only captioning leads with.
        crowded = len(run.systems) > tables.FEW_SYSTEMS and run.headline == "bleu-4"
        shown = [None if crowded else tables.paper(run), tables.leaderboard(run, self.brief)]
        if run.headline and (grid := crossing(run.systems)):
            shown.append(tables.grid_on(run, grid, run.headline))
        parts = [to_text(table, width) for table in shown if table]
        if matrix := tables.identical(run):
            fitting = next((t for t in (matrix, matrix.numbered()) if fits(t, width)), None)
            parts.append(to_text(fitting, width) if fitting else findings.most_alike(run))
        return "\n\n".join(
            filter(None, (*parts, findings.verdict(run), findings.word_matching(run)))
        )

    def html(self, run: Comparison, remarks: Sequence[str]) -> str:
        template = pages().get_template("report/notebook.html")
        return template.render(table=tables.leaderboard(run), remarks=remarks)

    def table(
        self, run: Comparison, format: str, rows: Iterable[str], columns: Iterable[str]
    ) -> str:
        return table_text(run, "leaderboard", format, Choice(listed(rows), listed(columns)))

    def save(self, run: Comparison, folder: Path, progress: Progress | None) -> Path:
        check_folder(folder, self.inputs)
        with holding(folder):
            tell_dropped(folder, run.scores)
            write_run(run, folder, progress)
        return folder / REPORT
