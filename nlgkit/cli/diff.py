"""`nlgkit diff`."""

from __future__ import annotations

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nlgkit.cli.common import DebugOption, PluginOption, progress, say
from nlgkit.cli.photo_options import with_running_options
from nlgkit.cli.scoring import JsonOption
from nlgkit.frontend import Settings

if TYPE_CHECKING:
    from nlgkit.eval.runs.diff import RunDifference, ScoreChange


@with_running_options
def diff(
    settings: Settings,
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A run folder.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="A later one.")],
    metric: Annotated[
        list[str] | None,
        typer.Option("--metric", "-m", metavar="METRIC", help="May be repeated.  [default: all]"),
    ] = None,
    fail_on_loss: Annotated[
        bool, typer.Option("--fail-on-loss", help="Exit with 1 if a score is significantly worse.")
    ] = False,
    texts: Annotated[
        int, typer.Option(metavar="N", min=0, help="Changed texts to show for each system.")
    ] = 5,
    samples: Annotated[int, typer.Option(metavar="N", help="For the paired tests.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="For the paired tests.")] = 0,
    as_json: JsonOption = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Compare two runs: each system's scores with paired tests, and the texts that changed."""
    from nlgkit.eval import diff as compared

    with redirect_stdout(sys.stderr), progress() as shown:
        found = compared(
            *(old, new),
            metrics=metric or (),
            samples=samples,
            seed=seed,
            plugins=plugin or (),
            settings=settings,
            progress=shown,
        )
    for notice in found.notices:
        say(notice)
    print(_json(found) if as_json else _text(found, texts))
    if fail_on_loss and (found.losses or found.unchecked):
        raise typer.Exit(1)


def _json(found: RunDifference) -> str:
    scores = [{**vars(s), "significant": s.significant, "is_loss": s.is_loss} for s in found.scores]
    texts = list(map(vars, found.texts))
    record = {"items": found.items, "scores": scores, "texts": texts, "notices": found.notices}
    record |= {"unchecked": found.unchecked, "can_tell": found.can_tell}
    return json.dumps(record, indent=2)


def _text(found: RunDifference, most: int) -> str:
    from nlgkit.english import join
    from nlgkit.eval.comparison import title
    from nlgkit.eval.report.cells import one_line

    parts, same = [], []
    for system in dict.fromkeys(change.system for change in found.scores):
        scores = [change for change in found.scores if change.system == system]
        texts = [change for change in found.texts if change.system == system]
        if not texts and all(abs(change.new - change.old) < 1e-9 for change in scores):
            same.append(one_line(system))
            continue
        lines = [
            _table(f"{one_line(system)}: {len(texts):,} of {found.items:,} texts changed", scores)
        ]
        # Where it won, its greatest gains say most.
        won = (scores[0].new > scores[0].old) == scores[0].higher_is_better
        for change in (texts[::-1] if won else texts)[:most]:
            by = (change.gain or 0) * (1 if scores[0].higher_is_better else -1)
            score = f" ({title(scores[0].metric)} {by:+.1f})" * (change.gain is not None)
            lines += ["", one_line(change.id) + score]
            lines += [f"  - {one_line(change.old)}", f"  + {one_line(change.new)}"]
        if most and texts[most:]:
            lines += ["", f"... and {len(texts) - most:,} more; --texts N or --json shows them."]
        parts.append("\n".join(lines))
    if same:
        parts.append(f"The same texts and scores on {found.items:,} items: {join(same)}.")
    losers = dict.fromkeys(change.system for change in found.losses)
    lost = [
        f"{one_line(name)} on {join(title(c.metric) for c in found.losses if c.system == name)}"
        for name in losers
    ]
    verdict = f"Significantly worse: {'; '.join(lost)}." if lost else "No significant loss."
    if not (lost or found.can_tell):
        verdict += " But with so few items none could be; use more, or fewer metrics with -m."
    if found.unchecked:
        verdict += f" Could not be checked: {one_line(join(found.unchecked))}."
    return "\n\n".join([*parts, verdict])


def _table(heading: str, scores: list[ScoreChange]) -> str:
    from nlgkit.eval.comparison import title
    from nlgkit.eval.report.cells import Cell, Line, ResultTable, number
    from nlgkit.eval.report.export import terminal_width, to_text

    lines = [
        Line(
            [
                Cell(title(s.metric) + " ↓" * (not s.higher_is_better)),
                *(number(s.old), number(s.new), number(s.new - s.old, "+.2f")),
                number(s.p_corrected, ".3f"),
                Cell("worse" if s.is_loss else "better" if s.significant else ""),
            ]
        )
        for s in scores
    ]
    table = ResultTable("diff", heading, ["Metric", "Old", "New", "Change", "p", ""], lines)
    return to_text(table, terminal_width())
