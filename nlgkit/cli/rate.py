"""`nlgkit rate`"""

from __future__ import annotations

import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import progress, say


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder from `compare`.")],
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
        typer.Option(metavar="N", min=1, help="Show everyone the same random N items, not all."),
    ] = None,
) -> None:
    """Serve a page where people rate a run's texts from 1 to 4, blind and in shuffled order."""
    from nlgkit.eval.rating.app import listen
    from nlgkit.eval.runs.folder import rebuild_report

    with listen(folder, host, port, token, items) as (server, address), suppress(KeyboardInterrupt):
        # A service manager's stop should bring the report up to date too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        print(address, flush=True)
        say("Raters open this address. Ctrl-C stops the server and puts the ratings in the report.")
        server.serve_forever()
    with progress() as report:
        path = rebuild_report(folder, report)
    say(f"Report: {path}")
