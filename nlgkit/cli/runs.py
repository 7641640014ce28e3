"""The commands that write or open a run folder: `compare`, `demo`, `rerun` and `report`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import nlgkit
from nlgkit.cli import scoring
from nlgkit.cli.common import (
    DebugOption,
    PluginOption,
    RunFolder,
    finish,
    generator_flag,
    progress,
    say,
    warn,
)
from nlgkit.cli.photo_options import with_photo_options, with_running_options
from nlgkit.errors import InputError, UsageError
from nlgkit.formats.given import split_options
from nlgkit.frontend import Settings
from nlgkit.progress import hearing

if TYPE_CHECKING:
    from nlgkit.eval.comparison import Comparison


@with_photo_options
def compare(
    settings: Settings,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The run folder to write.")
    ],
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[INPUT]",
            help="Photos, a folder, a file of triples, or - for stdin. Without: --system alone.",
        ),
    ] = None,
    refs: scoring.RefsOption = None,
    generator: Annotated[
        list[str] | None,
        generator_flag(
            "[LABEL=]NAME[:OPTIONS]. May be repeated.  [default: all but llm and neural]"
        ),
    ] = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="Every combination, as in 'glue:max_words=1|2|3'."),
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add systems or metrics to the run in DIR. No INPUT.")
    ] = False,
    system: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE", help="Outputs made elsewhere. May be repeated."),
    ] = None,
    outputs: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Outputs made elsewhere: a file a system, named after it."
        ),
    ] = None,
    metric: scoring.MetricOption = None,
    boxes: scoring.BoxesOption = None,
    synonyms: scoring.SynonymsOption = None,
    seen: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Training triples, for scores by seen and unseen."),
    ] = None,
    categories: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Each item's category, for scores by it.")
    ] = None,
    tokenize: scoring.TokenizeOption = None,
    lowercase: scoring.LowercaseOption = False,
    samples: Annotated[
        int, typer.Option(metavar="N", min=0, help="Bootstrap samples; 0 for no intervals.")
    ] = 1000,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="For the bootstrap and controls.")
    ] = 0,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Shown at the top of the report.")
    ] = None,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Score generators and other systems on the same items, and write a report.

    Any file may name its fields, as in out.csv:id=image,text=pred. See `nlgkit inspect`.
    """
    # A plugin's print() must not land among the results.
    with redirect_stdout(sys.stderr), progress() as shown:
        result = nlgkit.compare(
            inputs or None,
            references=refs or None,
            generators=generator or None,
            grid=grid or (),
            add=add,
            seen=seen or None,
            categories=categories,
            systems=_systems(system or [], outputs),
            metrics=metric or None,
            boxes=boxes,
            synonyms=synonyms,
            tokenize=tokenize,
            lowercase=lowercase,
            samples=samples,
            seed=seed,
            note=note,
            output=output,
            plugins=plugin or (),
            settings=settings,
            progress=shown,
        )
    _show(result)
    finish(result.failures, debug)


def _show(result: Comparison) -> None:
    """The tables on standard output, and what to beware of on standard error."""
    print(result, flush=True)
    say("")
    warn([*result.left_out, *result.warnings], result.readings)
    say(f"Report: {result.report}")


def _systems(entries: list[str], folder: Path | None) -> dict[str, Path]:
    """A file without a name is named after itself, so that `--system out/a.txt` works too."""
    named = scoring.systems_in(folder) if folder else []
    if folder and not named:
        raise InputError("holds no file; --outputs takes a folder with a file a system", folder)
    for entry in entries:
        name, _, file = entry.partition("=")
        path = split_options(entry)[0] if ":" in name else entry
        if "=" not in entry or (os.path.exists(path) and not os.path.exists(file)):  # noqa: PTH110
            name, file = Path(path.removesuffix(".gz")).stem, entry
        if not name.strip() or not file:
            raise UsageError(f"cannot read --system {entry!r}; write NAME=FILE")
        named.append((name, Path(os.path.expanduser(file))))  # noqa: PTH111
    for name, times in Counter(name for name, _ in named).items():
        if times > 1:
            raise UsageError(f"two systems are named {name!r}; write --system NAME=FILE for each")
    return dict(named)


@with_photo_options
def demo(
    settings: Settings,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The run folder.")
    ] = Path("runs/demo"),
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Compare every generator on the sample photos of scikit-learn and scikit-image."""
    from nlgkit.demo import note, samples

    found = samples()
    with progress() as shown:
        result = nlgkit.compare(
            [sample.path for sample in found],
            references={sample.path.stem: sample.references for sample in found},
            output=output,
            plugins=plugin or (),
            settings=settings,
            note=note(found),
            progress=shown,
        )
    _show(result)
    finish(result.failures, debug)


@with_running_options
def rerun(
    settings: Settings,
    recipe: Annotated[
        Path, typer.Argument(metavar="DIR|RECIPE", help="A run folder, or a recipe in TOML.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="The run folder to write.")
    ] = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Only name what has changed; exit with 1 if anything has."),
    ] = False,
    debug: DebugOption = False,
) -> None:
    """Repeat a run from its recipe, and name whatever has changed; or run a recipe of your own.

    A recipe runs the plugins that it names, so read one that someone else wrote.
    """
    from nlgkit.eval.runs.rerun import changes_since
    from nlgkit.eval.runs.rerun import rerun as repeat

    if check == bool(output):
        raise UsageError("give either -o DIR, for the new run, or --check")
    if check:
        with redirect_stdout(sys.stderr):
            changes = changes_since(recipe)
        print("\n".join(changes) or "No version, input, model or plugin has changed.")
        raise typer.Exit(1 if changes else 0)
    told: list[str] = []
    with redirect_stdout(sys.stderr), progress() as shown, hearing(told.append):
        result = repeat(recipe, output, settings=settings, progress=shown)
    _show(result)
    for notice in result.notices[len(told) :]:
        say(notice)
    finish(result.failures, debug)


def report(folder: RunFolder) -> None:
    """Write a run's report and tables again, with the ratings given so far. Nothing is rescored."""
    from nlgkit.eval.runs.folder import rebuild_report

    with progress() as shown:
        path = rebuild_report(folder, shown)
    say(f"Report: {path}")
