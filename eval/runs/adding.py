"""`compare --add`: what an earlier run brings to the one that is made of it and of more."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nlgkit.english import join
from nlgkit.errors import Failure, UsageError
from nlgkit.eval.comparison import Comparison, MetricNote, SystemRow, title
from nlgkit.eval.runs import provenance
from nlgkit.eval.runs.experiment import Experiment
from nlgkit.eval.runs.recipe import Recipe, experiment_of, moved_to
from nlgkit.eval.scoring.evaluate import DEFAULTS
from nlgkit.plugin.options import parse_spec
from nlgkit.progress import notify


def recipe_of_run(run: Comparison) -> dict[str, Any]:
    """As seen from the working folder. Of a run that has none, all but its metrics is `kept`."""
    if run._making.recipe:
        return moved_to(run._making.recipe, os.getcwd())  # noqa: PTH109
    names = {label: s._metric for label, s in run.rows[0].scores.items()}
    data = ["input"] * bool(run.items[0].scene) + ["refs"] * bool(run.items[0].references)
    data += ["synonyms"] * any("+user-" in s.signature for s in run.rows[0].scores.values())
    metrics = [label if label == name else f"{label}={name}" for label, name in names.items()]
    return {"metrics": metrics, "kept": {"data": data}}


def under_settings_of(earlier: Comparison, asked: Experiment) -> Experiment:
    """What was asked, with the run's metrics, plugins and settings."""
    recipe, usual = recipe_of_run(earlier), Experiment()
    own = {"tokenize": earlier.tokenizer, "lowercase": earlier.lowercase}
    own |= {"samples": earlier.samples, "seed": earlier.seed}
    for name, value in own.items():
        if getattr(asked, name) not in (value, getattr(usual, name)):
            raise UsageError(
                f"--add keeps the run's settings, and its {name} is {value}. "
                "To change that, edit a copy beside its recipe.toml, and give it to `nlgkit rerun`"
            )
    kept = [f"{k} {v}" for k, v in own.items() if k != "tokenize" and v != getattr(asked, k)]
    if kept:
        notify(f"The run keeps its {join(kept)}.")
    if "synonyms" in recipe.get("kept", {}).get("data", ()) and asked.synonyms is None:
        raise UsageError("the run was scored with synonyms that it does not keep; give them again")
    theirs = experiment_of({"metrics": recipe.get("metrics", ())}).metrics
    if not theirs and not recipe.get("kept", {}).get("metrics"):
        theirs = [DEFAULTS]
    # A metric that is named again may now have the options that an old run did not record.
    again = {parse_spec(m).label for m in asked.metrics if isinstance(m, str)}
    theirs = [m for m in theirs if earlier._making.recipe or parse_spec(str(m)).label not in again]
    plugins = [path for path in recipe.get("plugins", ()) if os.path.isfile(path)]  # noqa: PTH113
    return replace(
        asked,
        **own,  # type: ignore[arg-type]
        metrics=[*theirs, *asked.metrics],
        plugins=[*asked.plugins, *plugins],
        synonyms=recipe.get("synonyms") if asked.synonyms is None else asked.synonyms,
        note=earlier.note if asked.note is None else asked.note,
        generators=asked.generators or [],
    )


def new_files(kept: Sequence[SystemRow], given: Sequence[SystemRow]) -> list[SystemRow]:
    """A folder of outputs may be given again, with a file more."""
    old = {row.name: row for row in kept}
    for row in (row for row in given if row.name in old):
        if list(old[row.name].texts) != list(row.texts):
            raise UsageError(f"the run has other texts under the name {row.name!r}; choose another")
        notify(f"{row.name} is in the run already, with the same texts.")
    return [row for row in given if row.name not in old]


def tell_renamed(earlier: Comparison, kept: Sequence[SystemRow]) -> None:
    pairs = [(a.name, b.name) for a, b in zip(earlier.systems, kept, strict=True)]
    if renamed := [f"{old} is now {new}" for old, new in pairs if old != new]:
        more = f", and so for {len(renamed) - 3} more" if renamed[3:] else ""
        notify(f"To tell them from the new systems, {join(renamed[:3])}{more}.")


def reusable(earlier: Comparison, notes: Mapping[str, MetricNote]) -> set[str]:
    """The metrics that are just as they were, so that what they measured still holds."""
    if lacking := [label for label in earlier.metrics if label not in notes]:
        raise UsageError(
            f"the run has the metric {join(lacking)}, which is not to be found; give its plugin "
            "again with --plugin, or from Python the metric itself"
        )
    old = earlier._making.metrics
    return {m for m in old if old[m].identity and old[m].identity == notes[m].identity}


def check_rescored(earlier: Comparison, run: Comparison, reused: set[str]) -> None:
    """The earlier texts must not lose a score, or get another unnoticed."""
    for label in (label for label in earlier.metrics if label not in reused):
        for old, new in zip(earlier.systems, _same_systems(earlier, run), strict=True):
            was, now = old.scores[label], new.scores[label]
            if was.score is not None and now.score is None:
                raise UsageError(f"the run's {label} cannot be scored again: {now.reason}")
            if was.score is not None and abs(was.score - (now.score or 0)) > 1e-9:
                signed = f" It was {was.signature}, and is {now.signature}."
                notify(
                    f"{title(label)} has changed since the run was made, so every system was "
                    f"scored again: {new.name} went from {was.score:.2f} to {now.score:.2f}."
                    + signed
                    * (was.signature != now.signature)
                )
                break


def lasting_failures(earlier: Comparison, run: Comparison) -> list[Failure]:
    """Not those of what has now been tried again, such as a plugin that was mended."""
    retried = ["plugin ", "a built-in plugin "]
    retried += [f"{name} was left out" for name in run.scores]
    retried += [f"the metric {label} failed" for label in run.metrics]
    return [f for f in earlier.failures if not f.message.startswith(tuple(retried))]


def _same_systems(earlier: Comparison, run: Comparison) -> list[SystemRow]:
    """Generators come before files, and within each the earlier come first."""
    kinds = {
        kind: iter([r for r in run.systems if r.kind == kind]) for kind in ("generator", "file")
    }
    return [next(kinds[row.kind]) for row in earlier.systems]


def grown_recipe(earlier: Comparison, new: Recipe) -> dict[str, Any]:
    """The earlier recipe with what was added. An input that was given again stays as it was."""
    old = recipe_of_run(earlier)
    data = list(old.get("kept", {}).get("data", ()))
    recipe = dict(new) | {k: old[k] for k in ("input", "refs", "boxes", "settings") if k in old}
    for key in ("seen", "categories"):
        if key in old and key not in new and key not in new["kept"]["data"]:
            recipe[key] = old[key]
    data = [key for key in dict.fromkeys(data + new["kept"]["data"]) if key not in recipe]
    generators = [*old.get("generators", ()), *new["generators"]]
    return recipe | {
        "generators": [entry for n, entry in enumerate(generators) if entry not in generators[:n]],
        "metrics": list(dict.fromkeys(new["metrics"])),
        "plugins": list(dict.fromkeys([*new["plugins"], *old.get("plugins", ())])),
        "systems": {**new["systems"], **old.get("systems", {})},
        "kept": {"data": data},
        "record": provenance.merged(old.get("record", {}), new["record"]),
    }
