"""Writes a new plugin package from `templates/scaffold`."""

from __future__ import annotations

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from nlgkit.errors import OutputError, UsageError
from nlgkit.formats.files import write_text
from nlgkit.plugin.registry import BUILT_IN, Kind, Registry


def write_plugin(name: str, folder: Path, kind: Kind = "generator") -> list[Path]:
    """The files written."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise UsageError(
            f"{name!r} cannot name a package; use letters, digits and -, as in my-rules"
        )
    registry = Registry()
    if taken := registry.of_kind(kind).get(name):
        origin = registry.origins[taken]
        owner = f"a built-in {kind.replace('-', ' ')}" if origin == BUILT_IN else origin
        raise UsageError(f"the name {name!r} is already taken by {owner}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(f"{folder}: already exists; name a new or empty folder with -o")
    words = re.split("[-_]", name.lower())
    module = "_".join(["nlgkit", *words])
    values = {"name": name, "module": module, "kind": kind.replace("-", " ")}
    values["cls"] = "".join(map(str.title, [*words, *kind.split("-")]))
    jinja = Environment(
        loader=PackageLoader("nlgkit.templates", "scaffold"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    files = {
        "pyproject.toml.j2": folder / "pyproject.toml",
        "README.md.j2": folder / "README.md",
        f"{kind}.py.j2": folder / f"{module}.py",
        f"test-{kind}.py.j2": folder / "tests" / f"test_{module}.py",
    }
    if kind == "reader":
        files["sample.j2"] = folder / "tests" / f"sample.{name}"
    for template, path in files.items():
        write_text(path, jinja.get_template(template).render(values))
    return list(files.values())
