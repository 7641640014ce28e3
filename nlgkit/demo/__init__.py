"""The sample photos that scikit-learn and scikit-image carry, and references for them."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path


@dataclass(frozen=True)
class DemoPhoto:
    path: Path
    credit: str
    references: tuple[str, ...]


def samples() -> list[DemoPhoto]:
    """Those whose package is installed. The packages are found, not imported, which is slow."""
    listed = tomllib.loads(Path(__file__).with_name("photos.toml").read_text(encoding="utf-8"))
    found = []
    for photo in listed["photo"]:
        package = find_spec(photo["package"])
        path = Path(package.origin).parent / photo["file"] if package and package.origin else None
        if path and path.is_file():
            found.append(DemoPhoto(path, photo["credit"], tuple(photo["references"])))
    return found


def note(found: list[DemoPhoto]) -> str:
    credits = "; ".join(f"{sample.path.stem}, {sample.credit}" for sample in found)
    return (
        f"A demo on {len(found)} photos, too few to rank anything. The references are "
        f"model-written, so the people row is a model's score. Photos: {credits}."
    )
