"""`recipe.toml`: an experiment written down, by a run or by hand.

In memory a recipe is the file's own dict, with whole paths. In the file, paths count from the
file's folder, so that a project can be moved.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from nlgkit.errors import InputError, UsageError, unknown
from nlgkit.eval.labels import Secrets, revealed
from nlgkit.eval.runs.experiment import SAMPLES, Entrant, Experiment, entrants, listed
from nlgkit.eval.synonyms.table import parts_of
from nlgkit.formats.given import Fields, is_frame, split_options
from nlgkit.formats.options import words
from nlgkit.formats.records import brief, check_format
from nlgkit.formats.text import TOML_TYPES, read_toml, storable
from nlgkit.frontend import Settings
from nlgkit.frontend.settings import MODELS
from nlgkit.plugin.options import Spec, parse_spec

Recipe = Mapping[str, Any]

FORMAT = 1
RECIPE = "recipe.toml"
#: The keys that name files of data, each with its field of `Experiment`.
DATA = {
    "input": "source",
    "refs": "references",
    "boxes": "boxes",
    "seen": "seen",
    "categories": "categories",
}
#: They say where the work is done, and are no part of an experiment.
PLACING = ("device", "jobs", "cache", "scheduler")

_SEVERAL = ("input", "refs", "generators", "grids", "metrics", "synonyms", "plugins", "seen")
_TYPES: dict[str, type] = {
    **dict.fromkeys(_SEVERAL, list),
    **dict.fromkeys(("boxes", "categories", "tokenize", "note", "cwd"), str),
    **dict.fromkeys(("format", "samples", "seed"), int),
    **dict.fromkeys(("systems", "settings", "kept", "record"), dict),
    "lowercase": bool,
}
_WORDS = TOML_TYPES | {list: "a list of texts"}
# What the same things are called on the command line and in Python.
_ELSEWHERE = {"source": "input", "references": "refs", "grid": "grids", "system": "systems"}
_MODEL_SETTINGS = (*MODELS, "networks")
_HEADER = """\
# To repeat this run: nlgkit rerun THIS-FOLDER -o NEW-FOLDER
# A copy beside this file, edited, defines another: nlgkit rerun FILE -o NEW-FOLDER
# Paths count from this file's folder; those in a plugin's options count from `cwd`.
"""


def recipe_of(experiment: Experiment) -> dict[str, Any]:
    """What came from Python or from a pipe has no name to go by, and is listed as `kept`."""
    recipe: dict[str, Any] = {"format": FORMAT}
    kept: dict[str, list[str]] = {"data": [], "systems": [], "metrics": []}
    for key, name in DATA.items():
        if (given := getattr(experiment, name)) is None:
            continue
        if paths := _paths(given):
            recipe[key] = paths if key in _SEVERAL else paths[0]
        else:
            kept["data"].append(key)
    for part in parts_of(experiment.synonyms):
        if (paths := _paths(part)) or not (
            isinstance(part, str | os.PathLike | Fields) or is_frame(part)
        ):
            recipe.setdefault("synonyms", []).append(paths[0] if paths else list(map(str, part)))  # type: ignore[arg-type]
        elif "synonyms" not in kept["data"]:
            kept["data"].append("synonyms")
    secrets = Secrets()
    recipe["generators"] = [
        _entry(name, secrets.hidden(parse_spec(choice)))
        for name, choice in experiment.generators or ()
        if isinstance(choice, str)
    ]
    metrics = (secrets.hidden(parse_spec(m)) for m in experiment.metrics if isinstance(m, str))
    recipe["metrics"] = list(map(_labelled, metrics))
    recipe["plugins"] = list(dict.fromkeys(map(os.path.abspath, experiment.plugins)))
    for key in ("tokenize", "lowercase", "samples", "seed", "note"):
        if (value := getattr(experiment, key)) is not None:
            recipe[key] = _TYPES[key](value)
    recipe["cwd"] = os.getcwd()  # noqa: PTH109
    systems = {name: _paths(given) for name, given in experiment.systems.items()}
    recipe["systems"] = {name: paths[0] for name, paths in systems.items() if paths}
    recipe["settings"] = _settings(experiment.settings, secrets)
    return recipe | {"kept": kept}


def experiment_of(recipe: Recipe) -> Experiment:
    """Without what is `kept`."""
    generators = None
    if "generators" in recipe or "grids" in recipe:
        generators = [_entrant(entry) for entry in recipe.get("generators", ())]
        generators += entrants(None, recipe.get("grids", ())) or ()
        generators = [Entrant(n, revealed(parse_spec(str(c))).written()) for n, c in generators]
    return Experiment(
        **{name: recipe.get(key) or None for key, name in DATA.items()},
        generators=generators,
        systems=recipe.get("systems", {}),
        metrics=[_labelled(revealed(parse_spec(spec))) for spec in recipe.get("metrics", ())],
        synonyms=recipe.get("synonyms"),
        tokenize=recipe.get("tokenize"),
        lowercase=recipe.get("lowercase", False),
        samples=recipe.get("samples", SAMPLES),
        seed=recipe.get("seed", 0),
        note=recipe.get("note"),
        plugins=recipe.get("plugins", ()),
        settings=_revealed_settings(Settings(**recipe.get("settings", {}))),
    )


def read_recipe(path: Path) -> dict[str, Any]:
    """Checked, with its paths as they are written."""
    recipe = read_toml(path, "a recipe")
    check_format(recipe.get("format", FORMAT), FORMAT, path)
    for key, value in recipe.items():
        if key in _ELSEWHERE:
            raise InputError(f"a recipe calls {key!r} {_ELSEWHERE[key]!r}", path)
        if key not in _TYPES:
            raise InputError(unknown("key", key, _TYPES), path)
        recipe[key] = value = (
            listed([value]) if key in _SEVERAL and isinstance(value, str) else value
        )
        if type(value) is not _TYPES[key] or not _holds_texts(key, value):
            wanted = _WORDS[_TYPES[key]]
            wanted += ' of names and files, as in t5 = "t5.txt"' * (key == "systems")
            raise InputError(f"{key} must be {wanted}, not {brief(value)}", path)
    for table in ("systems", "settings") if "record" not in recipe else ():
        # In TOML, whatever follows a table's heading belongs to that table.
        for key in recipe.get(table, {}).keys() & _TYPES.keys():
            raise InputError(f"{key} stands under [{table}]; move it above that line", path)
    usual = {field.name: field.default for field in fields(Settings)}
    for key, value in recipe.get("settings", {}).items():
        if key not in usual:
            raise InputError(unknown("setting", key, usual), path)
        wanted_type = int if key == "jobs" else str if usual[key] is None else type(usual[key])
        if type(value) is not wanted_type:
            cause = f"{key} must be {_WORDS[wanted_type]}, not {brief(value)}"
            raise InputError(cause, path, "[settings]")
    return recipe


def recipe_text(recipe: Recipe) -> str:
    import tomli_w

    def filled(table: Recipe) -> dict[str, Any]:
        own = {
            _clean(k): filled(v) if isinstance(v, Mapping) else _clean(v) for k, v in table.items()
        }
        return {k: v for k, v in own.items() if v not in ([], {}) or k == "generators"}

    return _HEADER + tomli_w.dumps(filled(recipe))


def relative(recipe: Recipe, folder: Path) -> dict[str, Any]:
    base = os.path.realpath(folder)

    def near(path: str) -> str:
        whole = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))  # noqa: PTH118, PTH119, PTH120
        with suppress(ValueError):  # on another drive
            # A file that shares only the root with the run will not be moved along with it.
            if len(Path(os.path.commonpath([whole, base])).parts) > 1:
                return Path(os.path.relpath(whole, base)).as_posix()
        return path

    return _with_paths(recipe, near)


def resolved(recipe: Recipe, folder: Path, *former: str) -> dict[str, Any]:
    """With whole paths. A file that is not there is sought from the run's `former` place.

    The run may have been moved with its inputs, without them, or with only some.
    """
    bases = [os.path.realpath(folder), *former]

    def places(path: str) -> list[str]:
        path = os.path.expanduser(path)  # noqa: PTH111
        return [os.path.normpath(os.path.join(base, path)) for base in bases]  # noqa: PTH118

    def nearest(path: str) -> int:
        return next((n for n, place in enumerate(places(path)) if Path(place).exists()), 0)

    whole = _with_paths(recipe, lambda path: places(path)[nearest(path)])
    # Some folder is nearly always there, so this one goes with the files.
    cwd = places(recipe.get("cwd", "."))[min(map(nearest, files_of(recipe)), default=0)]
    return whole | {"cwd": cwd}


def files_of(recipe: Recipe) -> list[str]:
    """All but those in its plugins' options."""
    paths: dict[str, str] = {}
    _with_paths({k: v for k, v in recipe.items() if k != "cwd"}, lambda p: paths.setdefault(p, p))
    return list(paths)


def moved_to(recipe: Recipe, cwd: str) -> dict[str, Any]:
    """The same, with the files in its plugins' options as they are named from another folder."""

    def value(key: str, text: str) -> str:
        if key == "planner":
            return spec(text) if ":" in text else text
        path = os.path.join(recipe["cwd"], text)  # noqa: PTH118
        is_file = any(map(str.isalpha, text)) and os.path.exists(path)  # noqa: PTH110
        return os.path.relpath(path, cwd) if is_file and not os.path.isabs(text) else text  # noqa: PTH117

    def spec(text: str) -> str:
        own = parse_spec(text)
        return _labelled(own._replace(options={k: value(k, v) for k, v in own.options.items()}))

    if os.path.realpath(recipe.get("cwd", cwd)) == os.path.realpath(cwd):
        return dict(recipe)
    settings = {
        k: spec(v) if k == "front_end" else v for k, v in recipe.get("settings", {}).items()
    }
    generators = [
        spec(entry) if isinstance(entry, str) else {**entry, "spec": spec(entry["spec"])}
        for entry in recipe.get("generators", ())
    ]
    metrics = list(map(spec, recipe.get("metrics", ())))
    return {
        **recipe,
        "generators": generators,
        "metrics": metrics,
        "settings": settings,
        "cwd": cwd,
    }


def _with_paths(recipe: Recipe, change: Callable[[str], str]) -> dict[str, Any]:
    def one(given: Any) -> Any:
        if not isinstance(given, str):
            return given  # a group of synonyms
        path, options = split_options(given)
        return _with_options(change(path), options)

    new = dict(recipe)
    for key in recipe.keys() & {*DATA, "synonyms", "plugins", "cwd"}:
        new[key] = list(map(one, recipe[key])) if key in _SEVERAL else one(recipe[key])
    new["systems"] = {name: one(path) for name, path in recipe.get("systems", {}).items()}
    settings = recipe.get("settings", {})
    new["settings"] = {k: one(v) if k in _MODEL_SETTINGS else v for k, v in settings.items()}
    return new


def _with_options(path: str, options: Mapping[str, str]) -> str:
    return f"{path}:{','.join(words(*option) for option in options.items())}" if options else path


def _paths(given: Any) -> list[str]:
    """The files that it names, whole and with their options; none, unless all can be read again."""
    found = []
    for each in given if isinstance(given, list | tuple) else [given]:
        data, options = (each.data, each.options) if isinstance(each, Fields) else (each, {})
        if not isinstance(data, str | os.PathLike):
            return []
        try:
            path, written = split_options(data)
        except UsageError:
            return []
        is_stream = path == "-" or path.startswith(("/dev/fd/", "/dev/stdin", "/proc/"))
        if is_stream or not (os.path.isfile(path) or os.path.isdir(path)):  # noqa: PTH112, PTH113
            return []
        found.append(_with_options(os.path.abspath(path), written | options))  # noqa: PTH100
    return found


def _settings(settings: Settings, secrets: Secrets) -> dict[str, Any]:
    own = {
        field.name: getattr(settings, field.name)
        for field in fields(settings)
        if field.name not in PLACING and getattr(settings, field.name) != field.default
    }
    if "front_end" in own:
        own["front_end"] = secrets.hidden(parse_spec(settings.front_end)).written()
    return {k: os.path.abspath(v) if k in _MODEL_SETTINGS else v for k, v in own.items()}  # noqa: PTH100


def _revealed_settings(settings: Settings) -> Settings:
    return replace(settings, front_end=revealed(parse_spec(settings.front_end)).written())


def _labelled(spec: Spec) -> str:
    return spec.written() if spec.label == spec.name else f"{spec.label}={spec.written()}"


def _entry(name: str | None, spec: Spec) -> str | dict[str, str]:
    if name is None:
        return spec.written()
    fits = name == name.strip() and {"=", ":", "|"}.isdisjoint(name)
    return f"{name}={spec.written()}" if fits else {"name": name, "spec": spec.written()}


def _entrant(entry: str | Mapping[str, str]) -> Entrant:
    return (entrants(entry if isinstance(entry, str) else {entry["name"]: entry["spec"]}) or [])[0]


def _holds_texts(key: str, value: Any) -> bool:
    def fits(entry: Any) -> bool:
        if key == "generators" and isinstance(entry, dict) and entry.keys() == {"name", "spec"}:
            return all(isinstance(text, str) for text in entry.values())
        return isinstance(entry, str) or (key == "synonyms" and isinstance(entry, list))

    if key in ("kept", "record"):
        inner = list if key == "kept" else dict
        return all(isinstance(part, inner) for part in value.values())
    entries = value.values() if key == "systems" else value if key in _SEVERAL else ()
    return all(map(fits, entries))


def _clean(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_clean, value))
    if isinstance(value, dict):
        return {key: _clean(inner) for key, inner in value.items()}
    return storable(value) if isinstance(value, str) else value
