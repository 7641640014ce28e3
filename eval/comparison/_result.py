"""What `compare` returns."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from nlgkit.errors import Failure, UsageError, unknown
from nlgkit.eval import runfolder
from nlgkit.eval.display import pages
from nlgkit.eval.report.page import REPORT
from nlgkit.eval.results import Score
from nlgkit.eval.run import Run
from nlgkit.eval.significance import PairedTest
from nlgkit.eval.tables import findings
from nlgkit.eval.tables.export import FORMATS
from nlgkit.eval.tables.scores import leaderboard, paper
from nlgkit.eval.tables.terminal import to_text
from nlgkit.formats.text import PathLike
from nlgkit.progress import Progress


class Comparison:
    """The result of `compare`. It prints as a table, and shows as one in a notebook."""

    def __init__(self, run: Run, inputs: Sequence[PathLike], brief: bool) -> None:
        self._run, self._inputs, self._brief = run, inputs, brief
        #: By system, then by metric.
        self.scores: dict[str, dict[str, Score]] = {r.name: dict(r.scores) for r in run.systems}
        #: The same for the control rows. Without references there are none.
        self.controls: dict[str, dict[str, Score]] = {r.name: dict(r.scores) for r in run.controls}
        #: Broken plugins, photos that could not be read, and items that a system failed on.
        self.failures: tuple[Failure, ...] = tuple(run.failures)
        #: Sentences on which items were not compared and why, or were matched in a doubtful way.
        self.left_out: tuple[str, ...] = tuple(run.left_out)
        #: Sentences on scores that are missing, or no better than a control's.
        self.warnings: tuple[str, ...] = tuple(findings.warnings(run, brief=True))
        #: The report's path, once the run is saved.
        self.report: Path | None = None

    def texts(self, system: str) -> dict[str, str]:
        """One system's text for each item's id."""
        rows = {row.name: row for row in self._run.systems}
        if system not in rows:
            raise UsageError(unknown("system", system, rows))
        return dict(zip((item.id for item in self._run.items), rows[system].texts, strict=True))

    def test(self, metric: str, one: str, other: str) -> PairedTest | None:
        """The paired test of two rows, named in either order; None where one has no score."""
        if metric not in self._run.metrics:
            raise UsageError(unknown("metric", metric, self._run.metrics))
        for name in {one, other}.difference(rows := [*self.scores, *self.controls]):
            raise UsageError(unknown("system", name, rows))
        return self._run.test(metric, one, other)

    def table(self, format: Literal["markdown", "latex", "csv"] = "markdown") -> str:
        """The leaderboard."""
        if format not in FORMATS:
            raise UsageError(unknown("table format", format, FORMATS))
        return FORMATS[format][1](leaderboard(self._run))

    def save(self, folder: PathLike, *, progress: Progress | None = None) -> Path:
        """Write the run folder, and return the path of its report."""
        runfolder.check(Path(folder), self._inputs)
        runfolder.write(self._run, Path(folder), progress)
        self.report = Path(folder) / REPORT
        return self.report

    def __str__(self) -> str:
        width = shutil.get_terminal_size((100, 0)).columns
        tables = filter(None, (paper(self._run), leaderboard(self._run, self._brief)))
        parts = [*(to_text(table, width) for table in tables), findings.verdict(self._run)]
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        return "\n".join([str(self), *self._remarks()])

    def _repr_html_(self) -> str:
        template = pages().get_template("report/notebook.html")
        return template.render(table=leaderboard(self._run), remarks=self._remarks())

    def _remarks(self) -> list[str]:
        failed = [f"{len(self.failures):,} failed, first: {f.message}" for f in self.failures[:1]]
        return [*failed, *self.left_out, *self.warnings]
