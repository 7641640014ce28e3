"""What a run rested on: versions, and a digest of each input, model and plugin."""

from __future__ import annotations

import ast
import hashlib
import inspect
import os
import platform
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from nlgkit import __version__
from nlgkit.errors import InputError
from nlgkit.eval.comparison import Comparison
from nlgkit.eval.runs.recipe import DATA, Recipe
from nlgkit.formats.given import bare_path
from nlgkit.frontend import is_photo_input
from nlgkit.inputs import reads_as_photos
from nlgkit.models.hub import digest_of
from nlgkit.plugin.base import Metric
from nlgkit.plugin.options import parse_spec, paths_in
from nlgkit.plugin.registry import BUILT_IN, Registry

#: By heading, each thing's name and its version or digest.
Record = Mapping[str, Mapping[str, str]]

_LIBRARIES = (
    *("numpy", "scipy", "nltk", "sacrebleu", "simplenlg", "jinja2", "kenlm", "tokenizers"),
    *("onnxruntime", "opencv-python-headless", "pillow", "torch", "transformers"),
)
_PACKAGES = ("nlgkit", "nlgkit.eval", "nlgkit.lm", "nlgkit.plugins", "nlgkit.templates")
_MODEL_SUFFIXES = (".npz", ".gz", ".json")
# Beyond this many, as a shell's * gives, the files of one kind share a digest.
_MOST_LISTED = 20
#: Joins the values of a thing that changed while a run grew.
THEN = ", then "


def record_before(recipe: Recipe, registry: Registry) -> dict[str, dict[str, str]]:
    """What can be known without running. Call it in the recipe's `cwd`."""
    inputs: dict[str, str] = {}
    for key in (*DATA, "synonyms"):
        given = recipe.get(key, ())
        paths = [p for p in map(bare_path, [given] if isinstance(given, str) else given) if p]
        if len(paths) > _MOST_LISTED:
            inputs[key] = _together({path: _digest(Path(path)) for path in paths})
        for path in map(Path, paths if len(paths) <= _MOST_LISTED else ()):
            _enter(inputs, f"{key} {path.name}", _digest(path, photos=key == "input"))
    for name, path in recipe.get("systems", {}).items():
        inputs[f"system {name}"] = _digest(Path(bare_path(path) or ""))

    photos = any(reads_as_photos(path, registry) for path in recipe.get("input", ())[:1])
    models = {k: v for k, v in _own_files()[1].items() if photos or "frontend/" not in k}
    if photos:
        models |= _networks()
    for key, value in recipe.get("settings", {}).items():
        if isinstance(value, str) and os.path.isabs(value):  # noqa: PTH117
            models[f"{key} {Path(value).name}"] = _digest(Path(value))
    specs = list(_specs(recipe))
    for file in dict.fromkeys(file for spec in specs for file in _option_files(spec)):
        _enter(models, file.name, _digest(file))

    plugins: dict[str, str] = {}
    for file in map(Path, recipe.get("plugins", ())):
        _enter(plugins, file.name, _code(file))
    for cls in _classes(specs, registry):
        name, installed, version = registry.origins[cls].partition(" (")
        if installed and not Path(registry.origins[cls]).is_file():
            plugins[name] = f"{version[:-1]}, {_code_of(cls)}"
    return {"versions": dict(_versions()), "inputs": inputs, "models": models, "plugins": plugins}


def record_after(run: Comparison) -> dict[str, dict[str, str]]:
    """What the generators and the metrics said of themselves, such as a model's revision."""
    said = {
        f"{key} of {row.name}": fact
        for row in run.systems
        for key, fact in row.facts.items()
        if isinstance(fact, str)
    }
    if precisions := {i.scene.precision for i in run.items if i.scene and i.scene.precision}:
        said["precision of the networks"] = ", ".join(sorted(precisions))
    return {"metrics": {m: s.signature for m, s in run.rows[0].scores.items()}, "used": said}


def changes(old: Record, new: Record, *, whole: bool = True) -> list[str]:
    """A sentence for each difference. Unless `new` is `whole`, only things in both count."""
    kinds = {"inputs": "the ", "models": "the model ", "plugins": "the plugin "}
    kinds |= {"metrics": "the metric ", "used": "the "}
    found = []
    for heading in (heading for heading in new if heading in old):
        for name in dict.fromkeys((*old[heading], *new[heading])):
            was, now = old[heading].get(name), new[heading].get(name)
            what = kinds.get(heading, "") + name
            if was is None or now is None:
                found += [f"Changed: {what} is {'new' if now else 'gone'}."] * whole
            elif "sha256:" in f"{was}{now}" and was != now:
                found.append(f"Changed: {what}.")
            elif was != now:
                found.append(f"Changed: {what}, from {was} to {now}.")
    return found


def merged(old: Record, new: Record) -> dict[str, dict[str, str]]:
    """Of a run that grew. What changed meanwhile keeps both values, and so matches neither."""
    found = {heading: dict(things) for heading, things in old.items()}
    for heading, things in new.items():
        for name, now in things.items():
            was = found.setdefault(heading, {}).setdefault(name, now)
            found[heading][name] = was if was.endswith(now) else f"{was}{THEN}{now}"
    return found


def identity(metric: Metric, signature: str, specs: Iterable[str]) -> str | None:
    """Changes with whatever could change the metric's statistics. None if that cannot be told."""
    if (code := _code_of(type(metric))) is None:
        return None
    files = [_digest(file) for spec in specs for file in _option_files(spec)]
    return _sum([signature, code, *files, *_versions().values(), *_own_files()[1].values()])[7:23]


def _specs(recipe: Recipe) -> Iterator[str]:
    entries = (*recipe.get("generators", ()), *recipe.get("metrics", ()))
    front_end = recipe.get("settings", {}).get("front_end")
    for entry in filter(None, (*entries, front_end)):
        yield (spec := entry if isinstance(entry, str) else entry["spec"])
        yield from filter(None, [parse_spec(spec).options.get("planner")])


def _classes(specs: Iterable[str], registry: Registry) -> list[type]:
    """The plugins' classes that these specs name, and those that take part without being named."""
    names = {parse_spec(spec).name for spec in specs}
    kinds = (registry.generators, registry.planners, registry.metrics, registry.front_ends)
    found: list[type] = [cls for kind in kinds for name, cls in kind.items() if name in names]
    found += [cls for cls in registry.metrics.values() if cls.default and "default" in names]
    return [c for c in (*found, *registry.readers.values()) if registry.origins[c] != BUILT_IN]


def _option_files(spec: str) -> list[Path]:
    """A value such as `.` or `/` is more likely a separator than a folder of models."""
    found = []
    for path in paths_in(spec):
        with suppress(OSError, ValueError):
            if path.is_file() or (path.is_dir() and not Path.cwd().is_relative_to(path.resolve())):
                found.append(path.resolve())
    return sorted(set(found))


def _enter(digests: dict[str, str], name: str, digest: str) -> None:
    """Files from two folders may have one name."""
    names = (f"{name} ({n})" if n > 1 else name for n in range(1, len(digests) + 2))
    digests[next(free for free in names if free not in digests)] = digest


def _digest(path: Path, photos: bool = False) -> str:
    """A file's is what `sha256sum` prints. In a folder of `photos`, no other file counts."""
    if not path.is_dir():
        try:
            return f"sha256:{digest_of(path)}"
        except InputError:
            return "sha256:none, since it cannot be read"
    files = list(_walk(path))
    files = [file for file in files if photos and is_photo_input(file)] or files
    return _together({file.relative_to(path).as_posix(): _digest(file) for file in files})


def _together(digests: Mapping[str, str]) -> str:
    names = sorted(f"{Path(name).name} {digest}" for name, digest in digests.items())
    return f"{_sum(names)} of {len(names):,} files"


def _sum(texts: Iterable[str]) -> str:
    joined = "\n".join(texts).encode("utf-8", "backslashreplace")
    return f"sha256:{hashlib.sha256(joined).hexdigest()}"


def _walk(folder: Path) -> Iterator[Path]:
    """Without hidden files, Python's caches, and run folders."""
    for root, folders, files in os.walk(folder):
        if "run.jsonl" in files and Path(root) != folder:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        paths = (Path(root, name) for name in files if name[0] != ".")
        yield from (path for path in paths if path.is_file())


def _code_of(cls: type) -> str | None:
    """Of its whole package, or of its file. A notebook's class has only its own text."""
    if cls.__module__.startswith("nlgkit."):
        return BUILT_IN
    top = sys.modules.get(cls.__module__.partition(".")[0])
    if getattr(top, "__file__", None) and (folders := list(getattr(top, "__path__", ()))):
        return _digest(Path(folders[0]))
    with suppress(OSError, TypeError):
        file = Path(inspect.getfile(cls))
        return _code(file) if file.is_file() else _sum([inspect.getsource(cls)])
    return None


def _code(file: Path) -> str:
    """Of a Python file, and of those beside it that it imports."""
    found: dict[Path, str] = {}
    waiting = [file]
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        found[path] = _digest(path)
        for name in _imports(path) if path.suffix == ".py" and path.is_file() else ():
            if name == "nlgkit":  # beside a plugin in our own checkout, and recorded already
                continue
            module, folder = file.with_name(f"{name}.py"), file.with_name(name)
            # Without an __init__.py, the folder may be one of data that only has the name.
            is_package = (folder / "__init__.py").is_file()
            waiting += [module] * module.is_file()
            waiting += [own for own in _walk(folder) if is_package or own.suffix == ".py"]
    return (
        _together({str(path): own for path, own in found.items()})
        if found.keys() - {file}
        else found[file]
    )


def _imports(file: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, OSError):  # the registry says so
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


@cache
def _versions() -> dict[str, str]:
    found = {"nlgkit": __version__, "nlgkit's code": _own_files()[0]}
    found["Python"] = platform.python_version()
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


@cache
def _own_files() -> tuple[str, dict[str, str]]:
    """A digest of our code, since a clone's version says little; and one of each shipped model."""
    files = {}
    for package in _PACKAGES:
        folder = Path(next(iter(import_module(package).__path__)))
        for file in _walk(folder):
            files[f"{package.replace('.', '/')}/{file.relative_to(folder).as_posix()}"] = file
    digests = {name: _digest(file) for name, file in sorted(files.items())}
    models = {name: own for name, own in digests.items() if name.endswith(_MODEL_SUFFIXES)}
    return _sum(own for name, own in digests.items() if name not in models), models


def _networks() -> dict[str, str]:
    from nlgkit.frontend.vision.detr import DETR
    from nlgkit.frontend.vision.dino import DINO

    return {network.repo: f"sha256:{network.sha256}" for network in (DETR, DINO)}
