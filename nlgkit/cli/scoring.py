"""`score` and `correlate`, and the flags that `compare` shares with them."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import nlgkit
from nlgkit.cli.common import DebugOption, PluginOption, finish, progress, say, warn
from nlgkit.cli.photo_options import with_running_options
from nlgkit.errors import Failure, InputError
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.frontend import Settings

if TYPE_CHECKING:
    from nlgkit.eval.comparison import Score
    from nlgkit.eval.scoring.correlate import Agreement
    from nlgkit.eval.scoring.score import Scores


RefsOption = Annotated[
    list[Path] | None,
    typer.Option("--refs", metavar="FILE", help="People's texts. Repeat it for parallel files."),
]
MetricOption = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        "-m",
        metavar="METRIC",
        help="May be repeated.  [default: those of `-m default`, which need no download]",
    ),
]
ScenesOption = Annotated[
    Path | None,
    typer.Option("--scenes", metavar="FILE", help="The triples or photos that the texts tell."),
]
BoxesOption = Annotated[
    Path | None,
    typer.Option("--boxes", metavar="FILE", help="True boxes, to measure hallucination against."),
]
SynonymsOption = Annotated[
    list[Path] | None,
    typer.Option("--synonyms", metavar="FILE", help="Your own groups of synonyms."),
]
TokenizeOption = Annotated[
    TokenizerName | None,
    typer.Option("--tokenize", help="[default: 13a for WebNLG, E2E and DART, else caption]"),
]
LowercaseOption = Annotated[
    bool, typer.Option("--lowercase", help="Ignore case, as E2E's and DART's published scores do.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")]


def _note(signature: str, reason: str | None, failures: Sequence[Failure]) -> str:
    """The signature, or why there is no number. A failure is told in full on standard error."""
    if any(failure.message == reason for failure in failures):
        return "failed"
    return f"undefined: {reason}" if reason else signature


def _columns(lines: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    """A line a metric: its name, its numbers, and last a note that may run past the screen."""
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths), note]).rstrip()
        for (name, *cells), note in zip(lines, notes, strict=True)
    )


@with_running_options
def score(
    settings: Settings,
    outputs: Annotated[
        Path, typer.Argument(metavar="OUTPUTS", help="One system's texts, or - for stdin.")
    ],
    refs: RefsOption = None,
    metric: MetricOption = None,
    scenes: ScenesOption = None,
    boxes: BoxesOption = None,
    synonyms: SynonymsOption = None,
    tokenize: TokenizeOption = None,
    lowercase: LowercaseOption = False,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Another system's outputs, for paired tests."),
    ] = None,
    controls: Annotated[
        bool, typer.Option("--controls", help="Score people, two fixed texts and bare names too.")
    ] = False,
    samples: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Bootstrap samples, for 95% intervals.  [default: 1000 with --baseline, else 0]",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the bootstrap and controls.")] = 0,
    as_json: JsonOption = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Score one system's outputs against references, scenes or true boxes.

    Any file may name its fields, as in out.csv:id=image,text=pred. See `nlgkit inspect`.
    """
    from nlgkit.eval.scoring.controls import on_people

    # A plugin's print() must not land among the results.
    with redirect_stdout(sys.stderr), progress() as report:
        scores = nlgkit.score(
            outputs,
            refs or None,
            metrics=metric,
            scenes=scenes,
            boxes=boxes,
            tokenize=tokenize,
            lowercase=lowercase,
            synonyms=synonyms,
            baseline=baseline,
            controls=controls,
            samples=samples,
            seed=seed,
            plugins=plugin or (),
            progress=report,
            settings=settings,
        )
    warn(scores.warnings, scores.readings)
    count = len(scores.ids)
    if scores.unscored:
        say(f"Scored {count:,} of {count + scores.unscored:,} items; the others have no output.")
    else:
        say(f"Scored {count:,} item{'s' * (count != 1)}.")
    if as_json:
        print(json.dumps({name: _record(scores, name) for name in scores}, indent=2))
    else:
        print(_score_table(scores))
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


def _score_table(scores: Scores) -> str:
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
        notes.append(_note(own.signature, own.reason, scores.failures))
    return _columns(lines, notes)


def _number(score: Score) -> str:
    if score.score is None:
        return "-"
    return f"{score.score:.2f}" + (
        "" if score.low is None else f" [{score.low:.2f}, {score.high:.2f}]"
    )


@with_running_options
def correlate(
    settings: Settings,
    ratings: Annotated[
        Path,
        typer.Argument(
            metavar="RATINGS",
            help="A run folder; rows of id, text and rating; or Flickr8k-Expert's file.",
        ),
    ],
    refs: RefsOption = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The rating or criterion.  [default: rating]")
    ] = None,
    outputs: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A file a system, named after it, where the ratings hold no texts."
        ),
    ] = None,
    metric: MetricOption = None,
    scenes: ScenesOption = None,
    boxes: BoxesOption = None,
    synonyms: SynonymsOption = None,
    tokenize: TokenizeOption = None,
    lowercase: LowercaseOption = False,
    as_json: JsonOption = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Measure how well metrics agree with people's ratings of the same texts."""
    from nlgkit.eval import correlate as correlated

    with redirect_stdout(sys.stderr), progress() as report:
        agreement = correlated(
            ratings,
            refs or None,
            column=column,
            systems=dict(systems_in(outputs)) if outputs else None,
            metrics=metric,
            scenes=scenes,
            boxes=boxes,
            tokenize=tokenize,
            lowercase=lowercase,
            synonyms=synonyms,
            plugins=plugin or (),
            progress=report,
            settings=settings,
        )
    warn(agreement.warnings, agreement.readings)
    say(" ".join([f"Scored {agreement.texts:,} rated texts.", *agreement.left_out]))
    print(_correlation_json(agreement) if as_json else _correlation_table(agreement))
    finish(agreement.failures, debug)


def systems_in(folder: Path) -> list[tuple[str, Path]]:
    if not folder.is_dir():
        raise InputError("not a folder; --outputs takes one with a file a system", folder)
    files = (path for path in sorted(folder.iterdir()) if path.is_file() and path.name[0] != ".")
    return [(Path(path.name.removesuffix(".gz")).stem, path) for path in files]


def _shown(value: float | None) -> float | None:
    return None if value is None else 100 * value


def _correlation_json(agreement: Agreement) -> str:
    records = {}
    for name, found in agreement.correlations.items():
        record = {
            key: value if key == "n" else _shown(value) for key, value in asdict(found).items()
        }
        reason = {"reason": _reason(agreement, name)} if found.pearson is None else {}
        records[name] = record | {"signature": agreement.signatures[name]} | reason
    return json.dumps(records, indent=2)


def _correlation_table(agreement: Agreement) -> str:
    lines, notes = [["metric", "ratings", "pearson", "spearman", "tau-b", "tau-c"]], ["signature"]
    for name, found in agreement.correlations.items():
        count, *values = astuple(found)
        lines.append(
            [name, f"{count:,}", *("-" if v is None else f"{100 * v:.1f}" for v in values)]
        )
        reason = _reason(agreement, name) if found.pearson is None else None
        notes.append(_note(agreement.signatures[name], reason, agreement.failures))
    return _columns(lines, notes)


def _reason(agreement: Agreement, metric: str) -> str:
    return agreement.reasons.get(metric, "the scores or the ratings never vary")
