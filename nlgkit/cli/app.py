"""The `nlgkit` program: finds the command, and turns errors into messages and exit statuses."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from nlgkit import __version__
from nlgkit.cli.common import say, show_reading
from nlgkit.errors import NlgkitError
from nlgkit.formats.readings import listening
from nlgkit.progress import hearing

# Only the command that is called gets imported, so each one's summary stands here.
_COMMANDS = {
    "demo": "Compare the generators on a few sample photos.",
    "describe": "Describe photos.",
    "parse": "Turn photos into scenes.",
    "generate": "Turn triples or photos into text.",
    "score": "Score one system's outputs.",
    "compare": "Score generators and other systems side by side, and write a report.",
    "rerun": "Repeat a run from its recipe, or run one that you wrote.",
    "diff": "Compare two runs: scores with paired tests, and the texts that changed.",
    "export": "Write a run's table or figure, with the rows and columns that you choose.",
    "rate": "Serve a page where people judge a run's texts.",
    "raters": "Show a study's progress, or leave a rater out.",
    "rank": "Rank systems by people's ratings or preferences.",
    "report": "Write a run's report again, with its ratings.",
    "correlate": "Measure metrics against people's ratings.",
    "audit": "Show which planted errors each metric notices.",
    "inspect": "Show how a file would be read.",
    "accuracy": "Measure scenes against true boxes and references.",
    "plugins": "List, create and check plugins.",
    "train": "Build a model from your own data.",
    "cache": "Show or clear the cache.",
}
# A command is the function of its name in one of these modules.
_HOMES = {
    "audit": "audit",
    "generate": "generate",
    "inspect": "inspect",
    "photos": "describe parse accuracy cache",
    "scoring": "score correlate",
    "runs": "compare demo rerun report",
    "rating": "rate raters rank",
    "diff": "diff",
    "export": "export",
}
# Each of these is a module that lists its own in `COMMANDS`.
_GROUPS = ("plugins", "train")
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    _prepare_streams()
    try:
        with listening(show_reading), hearing(say):
            status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt as stop:
        where = ", ".join(reversed(getattr(stop, "__notes__", ())))
        say(f"Interrupted {where}".strip() + ".")
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _PIPE_CLOSED
    except (NlgkitError, OSError, MemoryError) as error:
        if "--debug" in arguments:
            import traceback

            traceback.print_exc()
        say(f"Error: {_message(error)}")
        status = 2
    _settle_stdout()
    sys.exit(status)


def _prepare_streams() -> None:
    """A service may start us with a stream closed, and a terminal may lack a character."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _run(arguments: list[str]) -> int | str:
    app = _build(arguments[0] if arguments else "")
    app.callback(help="Compare ways of turning facts into sentences.")(_root)
    try:
        app(arguments, prog_name="nlgkit")
    except SystemExit as stop:
        cause = stop.__context__
        while cause and not isinstance(cause, KeyboardInterrupt):
            cause = cause.__context__
        if cause and stop.code == _INTERRUPTED:
            raise cause from None
        # Typer gives a closed pipe status 1, which here means that some items failed.
        return _PIPE_CLOSED if isinstance(stop.__context__, BrokenPipeError) else stop.code or 0
    return 0


def _build(called: str) -> typer.Typer:
    app = _typer()
    if called in _GROUPS:
        app.add_typer(group := _typer(), name=called, help=_COMMANDS[called])
        for command in import_module(f"nlgkit.cli.{called}").COMMANDS:
            group.command(command.__name__.rstrip("_"), short_help=command.__doc__)(command)
    elif called in _COMMANDS:
        [module] = (home for home, names in _HOMES.items() if called in names.split())
        app.command(called)(getattr(import_module(f"nlgkit.cli.{module}"), called))
    else:
        for name, summary in _COMMANDS.items():
            app.command(name, short_help=summary)(lambda: None)
    return app


def _typer() -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Rich would double the time of --help
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"nlgkit {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; split the input, or give the process more"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _settle_stdout() -> None:
    """Python flushes once more at exit, and would print a traceback for a closed pipe."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
