"""`audit`: which planted errors each metric notices."""

from __future__ import annotations

import json
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli import scoring
from nlgkit.cli.common import DebugOption, PluginOption, finish, progress, say, warn
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.frontend import Settings


@with_photo_options
def audit(
    settings: Settings,
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[INPUT]", help="A file of triples, or photos. Without: --refs alone."
        ),
    ] = None,
    refs: scoring.RefsOption = None,
    metric: scoring.MetricOption = None,
    boxes: scoring.BoxesOption = None,
    synonyms: scoring.SynonymsOption = None,
    tokenize: scoring.TokenizeOption = None,
    lowercase: scoring.LowercaseOption = False,
    items: Annotated[int, typer.Option(metavar="N", min=1, help="Use N items at most.")] = 200,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For every draw.")] = 0,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON, with every changed text and its scores.")
    ] = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Plant errors in your references, and show how often each metric notices each kind."""
    from nlgkit.eval import audit as audited

    with redirect_stdout(sys.stderr), progress() as report:
        found = audited(
            inputs or None,
            references=refs or None,
            metrics=metric,
            boxes=boxes,
            synonyms=synonyms,
            tokenize=tokenize,
            lowercase=lowercase,
            items=items,
            seed=seed,
            plugins=plugin or (),
            settings=settings,
            progress=report,
        )
    warn(found.warnings, found.readings)
    failed = {failure.message for failure in found.failures}
    for label, reason in found.reasons.items():
        if reason not in failed:
            say(f"Warning: No score for {label}: {reason}")
    shown = ("noticed", "counts", "signatures", "reasons", "trials")
    record = {name: value for name, value in asdict(found).items() if name in shown}
    print(json.dumps(record, indent=2) if as_json else found)
    finish(found.failures, debug)
