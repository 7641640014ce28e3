"""`nlgkit score`"""

from __future__ import annotations

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nlgkit.cli import scoring
from nlgkit.cli.common import DebugOption, PluginOption, finish, progress, say

if TYPE_CHECKING:
    from nlgkit.eval.comparison import Score
    from nlgkit.eval.scoring.score import Scores


def command(
    outputs: Annotated[
        Path, typer.Argument(metavar="OUTPUTS", help="One system's texts, or - for stdin.")
    ],
    refs: scoring.RefsOption = None,
    metric: scoring.MetricOption = None,
    scenes: scoring.ScenesOption = None,
    boxes: scoring.BoxesOption = None,
    synonyms: scoring.SynonymsOption = None,
    tokenize: scoring.TokenizeOption = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Another system's outputs, for paired tests."),
    ] = None,
    controls: Annotated[
        bool, typer.Option("--controls", help="Score people and two fixed texts too.")
    ] = False,
    samples: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Bootstrap samples, for 95% intervals.  [default: 1000 with --baseline, else 0]",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the bootstrap and controls.")] = 0,
    as_json: scoring.JsonOption = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Score one system's outputs against references, scenes or true boxes."""
    from nlgkit.eval.scoring.controls import on_people
    from nlgkit.eval.scoring.score import score

    # A plugin's print() must not land among the results.
    with redirect_stdout(sys.stderr), progress() as report:
        scores = score(
            outputs,
            refs or None,
            metrics=metric,
            scenes=scenes,
            boxes=boxes,
            tokenize=tokenize,
            synonyms=synonyms,
            baseline=baseline,
            controls=controls,
            samples=samples,
            seed=seed,
            plugins=plugin or (),
            progress=report,
        )
    count = len(scores.ids)
    if scores.unscored:
        say(f"Scored {count:,} of {count + scores.unscored:,} items; the others have no output.")
    else:
        say(f"Scored {count:,} item{'s' * (count != 1)}.")
    if as_json:
        print(json.dumps({name: _record(scores, name) for name in scores}, indent=2))
    else:
        print(_table(scores))
    if "people" in scores.others:
        say(on_people(scores._run.items))
    finish(scores.failures, debug)


def _record(scores: Scores, metric: str) -> dict[str, Any]:
    record: dict[str, Any] = scores[metric].record()
    for row, theirs in scores.others.items():
        test = scores.test(metric, row)
        tested = {"p": test.p, "p_corrected": test.p_corrected} if test else {}
        record[row] = theirs[metric].record() | tested
    return record


def _table(scores: Scores) -> str:
    tested = [row for row in scores.others if any(scores.test(name, row) for name in scores)]
    lines = [["metric", "score"]]
    for row in scores.others:
        lines[0] += [row, "p"] if row in tested else [row]
    notes = ["signature"]
    for name, own in scores.items():
        lines.append([name, _number(own)])
        for row, theirs in scores.others.items():
            lines[-1].append(_number(theirs[name]))
            if row in tested:
                test = scores.test(name, row)
                lines[-1].append(f"{test.p_corrected:.3f}" if test else "-")
        notes.append(scoring.note(own.signature, own.reason, scores.failures))
    return scoring.columns(lines, notes)


def _number(score: Score) -> str:
    if score.score is None:
        return "-"
    return f"{score.score:.2f}" + (
        "" if score.low is None else f" [{score.low:.2f}, {score.high:.2f}]"
    )
