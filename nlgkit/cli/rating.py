"""The commands of human evaluation: `rate`, `raters` and `rank`."""

from __future__ import annotations

import json
import signal
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from nlgkit.cli.common import DebugOption, RunFolder, say, warn
from nlgkit.cli.runs import report
from nlgkit.cli.scoring import JsonOption

if TYPE_CHECKING:
    from nlgkit.eval.rating.standings import Standings
    from nlgkit.eval.report.cells import ResultTable

# Six systems make so many.
_MOST_PAIRS_SHOWN = 15


def rate(
    folder: RunFolder,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 lets other machines in; they then need the token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="NLGKIT_RATE_TOKEN",
            help="The secret in the raters' address.  [default: a new one, beyond loopback]",
        ),
    ] = None,
    items: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Use only the same random N items, not all."),
    ] = None,
    study: Annotated[
        str,
        typer.Option(metavar="FILE", help="In TOML; or paper, webnlg, preference or errors."),
    ] = "paper",
) -> None:
    """Serve a page where people judge a run's texts, blind and in shuffled order."""
    from nlgkit.eval.rating.app import listen
    from nlgkit.eval.rating.study import read_study

    with (
        listen(folder, host, port, token, items, read_study(study)) as (server, address),
        suppress(KeyboardInterrupt),
    ):
        # A service manager's stop should bring the report up to date too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        print(address, flush=True)
        say("Raters open this address. Ctrl-C stops the server and puts the ratings in the report.")
        say(f"For you alone, the raters' progress: {server.owners_address}")
        server.serve_forever()
    report(folder)


def raters(
    folder: RunFolder,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Stop counting this rater. Nothing is deleted."),
    ] = None,
    take_back: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Count this rater again.")
    ] = None,
) -> None:
    """Show a study's progress, and each rater's time, checks and agreement."""
    from nlgkit.eval.rating import raters as people
    from nlgkit.eval.runs.folder import require_run

    require_run(folder)
    people.leave_out(folder, leave_out or ())
    people.leave_out(folder, take_back or (), out=False)
    view = people.overview(folder)
    table = _as_text(view.table) if view.table.lines else "Nobody has rated this run."
    print("\n\n".join([*view.progress, table]), flush=True)
    if leave_out or take_back:
        report(folder)


def rank(
    ratings: Annotated[
        Path,
        typer.Argument(
            metavar="RATINGS", help="A run folder, or a file of ratings or preferences."
        ),
    ],
    column: Annotated[
        str | None,
        typer.Option("--column", "--criterion", metavar="NAME", help="The rating or criterion."),
    ] = None,
    method: Annotated[
        Literal["mean", "bradley-terry"] | None,
        typer.Option(help="[default: means, unless the texts were judged side by side]"),
    ] = None,
    lower_is_better: Annotated[
        bool, typer.Option("--lower-is-better", help="As for a count of errors.")
    ] = False,
    samples: Annotated[
        int, typer.Option(metavar="N", min=0, help="Bootstrap samples; 0 for no intervals.")
    ] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For the bootstrap.")] = 0,
    as_json: JsonOption = False,
    debug: DebugOption = False,
) -> None:
    """Rank systems by people's ratings or preferences, with intervals, tests and agreement."""
    from nlgkit.eval import rank as ranked

    found = ranked(
        ratings,
        column=column,
        method=method,
        lower_is_better=lower_is_better,
        samples=samples,
        seed=seed,
    )
    if not as_json:
        print("\n\n".join(map(_in_words, found.values())))
        return
    records = list(map(_record, found.values()))
    if records[1:]:
        say(f'"systems" is by {records[0]["criterion"]}; "criteria" has all {len(records)}.')
    thin = dict.fromkeys(name for own in found.values() for name in own._unranked)
    warn(f"{name} has too few items to be ranked among the others." for name in thin)
    print(json.dumps(records[0] | ({"criteria": records} if records[1:] else {}), indent=2))


def _record(standings: Standings) -> dict[str, Any]:
    tests = [{**asdict(gap), "significant": gap.significant} for gap in standings.tests]
    return {**asdict(standings), "tests": tests}


def _in_words(standings: Standings) -> str:
    from nlgkit.eval.rating import tables

    first = tables.standings_table("", standings)
    shown = [replace(first, title=f"{first.title}: {standings.criterion}")]
    if 0 < len(standings.tests) <= _MOST_PAIRS_SHOWN:
        shown.append(tables.tests_table("", standings))
    if standings.agreement and standings.agreement.units:
        what = "texts" if standings.method == "mean" else "pairs"
        what = "words" if tables.of_words(standings) else what
        shown.append(tables.agreement_table("", {what: standings.agreement}))
    parts = list(map(_as_text, shown))
    if len(standings.tests) > _MOST_PAIRS_SHOWN:
        parts.append(f"--json has the tests of {len(standings.tests):,} pairs.")
    return "\n\n".join(parts)


def _as_text(table: ResultTable) -> str:
    from nlgkit.eval.report.export import terminal_width, to_text

    return to_text(table, terminal_width())
