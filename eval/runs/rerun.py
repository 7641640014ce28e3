"""The function `rerun`: a run repeated from its recipe, or an experiment from one's own."""

from __future__ import annotations

import os
from contextlib import chdir, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from nlgkit.english import join
from nlgkit.errors import InputError
from nlgkit.eval.comparison import Comparison
from nlgkit.eval.report.page import REPORT
from nlgkit.eval.runs import provenance
from nlgkit.eval.runs.compare import conduct
from nlgkit.eval.runs.experiment import Experiment
from nlgkit.eval.runs.recipe import (
    DATA,
    PLACING,
    RECIPE,
    experiment_of,
    files_of,
    read_recipe,
    resolved,
)
from nlgkit.eval.runs.record import RUN, read_run, written_in
from nlgkit.formats.ids import is_count, some
from nlgkit.formats.readings import listening
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress, hearing, notify
from nlgkit.scene import Entity, Relation, Scene

_MOST_NAMED = 5


def rerun(
    recipe: PathLike,
    output: PathLike | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run a recipe, or that of a run folder. The result's `notices` name whatever has changed.

    Of the `settings`, only those that say where the work is done count.
    """
    notices: list[str] = []
    with hearing(notices.append):
        path, written = _open(Path(recipe))
        for file in (file for file in files_of(written) if not Path(file).exists()):
            raise InputError(f"{file} is not there. Paths count from the recipe's own folder", path)
        earlier = _earlier(path, written)
        asked = _with_kept(experiment_of(written), written, earlier)
        own = {
            k: v
            for k in PLACING
            if (v := getattr(settings, k, None)) not in (None, getattr(Settings, k))
        }
        asked = replace(asked, settings=replace(asked.settings, **own))
        folder = None if output is None else Path(output).absolute()
        with _in(written["cwd"]):
            run = conduct(asked, folder, progress, expected=written.get("record"))
    notices += [_outcome(earlier, run, path.parent)] if earlier else []
    return replace(
        run, notices=tuple(notices), report=None if output is None else Path(output, REPORT)
    )


def changes_since(recipe: PathLike) -> list[str]:
    """What has changed, of all that can be told without running."""
    path, written = _open(Path(recipe))
    if "record" not in written:
        raise InputError("records no versions or digests, so there is nothing to check", path)
    plugins = [file for file in written.get("plugins", ()) if Path(file).is_file()]
    with _in(written["cwd"]):
        now = provenance.record_before(written, Registry(plugins))
    return provenance.changes(written["record"], now)


def _open(given: Path) -> tuple[Path, dict[str, Any]]:
    path = given / RECIPE if given.is_dir() else given
    if not path.exists():
        if (given / RUN).is_file():
            cause = "this run is older than recipes, and does not say how it was made; "
            raise InputError(cause + "run `nlgkit compare` again, or write a recipe", given)
        raise InputError(
            f"holds no {RECIPE}" if given.is_dir() else "no such file or folder", given
        )
    recipe = read_recipe(path)
    here = set(files_of(resolved(recipe, path.parent)))
    whole = resolved(recipe, path.parent, *written_in(path.parent))
    if elsewhere := [file for file in files_of(whole) if file not in here]:
        notify(f"The run was moved, so these are read where they first lay: {some(elsewhere)}.")
    return path, whole


def _in(folder: str) -> Any:
    return chdir(folder) if os.path.isdir(folder) else nullcontext()  # noqa: PTH112


def _earlier(path: Path, written: dict[str, Any]) -> Comparison | None:
    if (path.parent / RUN).is_file() and "record" in written:
        with listening(lambda reading: None):
            return read_run(path.parent)
    if any(written.get("kept", {}).values()):
        cause = "what [kept] lists is only in the run's own folder; put the recipe there, or "
        raise InputError(cause + "name files for those things and delete that table", path)
    return None


def _with_kept(asked: Experiment, written: dict[str, Any], run: Comparison | None) -> Experiment:
    """What came from Python or from a pipe is taken from the run."""
    if run is None:
        return asked
    kept, ids = written.get("kept", {}), [item.id for item in run.items]

    def by_id(values: list[Any]) -> Any:
        return values if is_count(ids) else dict(zip(ids, values, strict=True))

    ends = Entity("a", "a"), Entity("b", "b")
    stored = {
        "input": [item.scene for item in run.items],
        "refs": by_id([item.references for item in run.items]),
        "boxes": by_id([item.objects for item in run.items]),
        "seen": [Scene("seen", ends, tuple(Relation("a", p, "b") for p in run._making.seen or ()))],
        "categories": run._making.categories or None,
    }
    data = [key for key in kept.get("data", ()) if key in stored and key not in written]
    if "synonyms" in kept.get("data", ()):
        raise InputError("the run does not keep its synonyms; name their file in the recipe")
    if "input" in data:  # it may have brought these along
        brought = {"refs": run.items[0].references, "categories": run._making.categories}
        data += [key for key, has in brought.items() if has and key not in (*data, *written)]
    names = [name for name in kept.get("systems", ()) if name in run.scores]
    systems = {name: by_id(list(run.texts(name).values())) for name in names}
    if things := [*(f"the {key}" for key in data), *(f"the texts of {name}" for name in names)]:
        notify(f"Taken from the run, and not read or made again: {join(things)}.")
    if metrics := kept.get("metrics"):
        notify(f"Left out, since a recipe cannot name an object from Python: {join(metrics)}.")
    changed = {DATA[key]: stored[key] for key in data}
    return replace(asked, **changed, systems={**asked.systems, **systems})


def _outcome(earlier: Comparison, run: Comparison, folder: Path) -> str:
    def few(names: list[str]) -> str:
        more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
        return join([*names[:_MOST_NAMED], *more])

    def scores(of: Comparison, name: str) -> list[float | None]:
        own = (of.scores[name][m].score for m in run.metrics if m in earlier.metrics)
        return [score and round(score, 9) for score in own]

    shared = [name for name in run.scores if name in earlier.scores]
    rewritten = [name for name in shared if run.texts(name) != earlier.texts(name)]
    rescored = [n for n in shared if n not in rewritten and scores(run, n) != scores(earlier, n)]
    parts = {
        "other texts for": rewritten,
        "other scores for": rescored,
        "no row for": [name for name in earlier.scores if name not in shared],
        "a new row for": [name for name in run.scores if name not in shared],
        "no scores by": [metric for metric in earlier.metrics if metric not in run.metrics],
    }
    if said := [f"{what} {few(names)}" for what, names in parts.items() if names]:
        return f"Against {folder}, this run has {'; '.join(said)}. `nlgkit diff` shows how."
    return f"Every text and score is the same as in {folder}."
