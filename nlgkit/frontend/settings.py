"""What a user can choose about parsing photos, and which inputs are photos."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from nlgkit.errors import UsageError, unknown
from nlgkit.formats.text import PathLike

Precision = Literal["auto", "int8", "float32"]
REGION_MODELS = ("things", "stuff", "objects", "attributes", "places", "concepts")
MODELS = (*REGION_MODELS, "prepositions", "priors", "crf")
SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif"),
    *(".tif", ".tiff", ".gif", ".bmp", ".heic", ".heif"),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How photos are parsed, and where models run. Each model is a file from `nlgkit train`."""

    precision: Precision = "auto"
    device: str = "cpu"  # an ONNX Runtime provider
    jobs: int | None = None  # photos or batches at a time; None is one for each core
    cache: bool = True
    scheduler: str | None = None  # the address of a Dask scheduler
    networks: PathLike | None = None  # a folder that holds DETR's and DINOv2's weights
    scene_node: bool = True
    things: PathLike | None = None
    stuff: PathLike | None = None
    objects: PathLike | None = None
    attributes: PathLike | None = None
    places: PathLike | None = None
    prepositions: PathLike | None = None
    priors: PathLike | None = None
    crf: PathLike | None = None
    concepts: PathLike | None = None
    front_end: str = "default"  # a spec: `babytalk`, or a plugin's name with any options

    def __post_init__(self) -> None:
        if self.precision not in get_args(Precision):
            raise UsageError(unknown("precision", str(self.precision), get_args(Precision)))
        if self.jobs is not None and (not isinstance(self.jobs, int) or self.jobs < 1):
            raise UsageError(f"jobs must be 1 or more, not {self.jobs!r}")


def own_models(settings: Settings) -> list[PathLike]:
    """The user's own model files, which no output may overwrite."""
    return [path for name in MODELS if (path := getattr(settings, name)) is not None]


def is_photo_input(path: PathLike) -> bool:
    """Whether this is a folder, or a file named as photos are."""
    return Path(path).is_dir() or os.fspath(path).lower().endswith(SUFFIXES)
