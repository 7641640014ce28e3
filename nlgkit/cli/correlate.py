"""`nlgkit correlate`"""

from __future__ import annotations

import json
import sys
from contextlib import redirect_stdout
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nlgkit.cli import scoring
from nlgkit.cli.common import DebugOption, PluginOption, finish, progress, say
from nlgkit.errors import InputError

if TYPE_CHECKING:
    from nlgkit.eval.scoring.correlate import Agreement


def command(
    ratings: Annotated[
        Path,
        typer.Argument(
            metavar="RATINGS", help="Rows of id, text and rating, or Flickr8k-Expert's file."
        ),
    ],
    refs: scoring.RefsOption = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The rating to use.  [default: rating]")
    ] = None,
    outputs: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A file a system, named after it, where the ratings hold no texts."
        ),
    ] = None,
    metric: scoring.MetricOption = None,
    scenes: scoring.ScenesOption = None,
    boxes: scoring.BoxesOption = None,
    synonyms: scoring.SynonymsOption = None,
    tokenize: scoring.TokenizeOption = None,
    as_json: scoring.JsonOption = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Measure how well metrics agree with people's ratings of the same texts."""
    from nlgkit.eval.scoring.correlate import correlate

    with redirect_stdout(sys.stderr), progress() as report:
        agreement = correlate(
            ratings,
            refs or None,
            column=column,
            systems=_systems(outputs) if outputs else None,
            metrics=metric,
            scenes=scenes,
            boxes=boxes,
            tokenize=tokenize,
            synonyms=synonyms,
            plugins=plugin or (),
            progress=report,
        )
    say(" ".join([f"Scored {agreement.texts:,} rated texts.", *agreement.left_out]))
    print(_json(agreement) if as_json else _table(agreement))
    finish(agreement.failures, debug)


def _systems(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError("not a folder; --outputs takes one with a file a system", folder)
    files = (path for path in sorted(folder.iterdir()) if path.is_file())
    return {Path(path.name.removesuffix(".gz")).stem: path for path in files}


def _shown(value: float | None) -> float | None:
    return None if value is None else 100 * value


def _json(agreement: Agreement) -> str:
    records = {}
    for name, found in agreement.correlations.items():
        record = {
            key: value if key == "n" else _shown(value) for key, value in asdict(found).items()
        }
        reason = {"reason": _reason(agreement, name)} if found.pearson is None else {}
        records[name] = record | {"signature": agreement.signatures[name]} | reason
    return json.dumps(records, indent=2)


def _table(agreement: Agreement) -> str:
    lines, notes = [["metric", "ratings", "pearson", "spearman", "tau-b", "tau-c"]], ["signature"]
    for name, found in agreement.correlations.items():
        count, *values = astuple(found)
        lines.append(
            [name, f"{count:,}", *("-" if v is None else f"{100 * v:.1f}" for v in values)]
        )
        reason = _reason(agreement, name) if found.pearson is None else None
        notes.append(scoring.note(agreement.signatures[name], reason, agreement.failures))
    return scoring.columns(lines, notes)


def _reason(agreement: Agreement, metric: str) -> str:
    return agreement.reasons.get(metric, "the scores or the ratings never vary")
