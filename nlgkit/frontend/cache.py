"""What was found in each photo, kept by the photo's content and the front end's fingerprint.

Each entry is written as soon as its photo is done, which is also how a killed run resumes.
"""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import vocabulary
from nlgkit.errors import InputError, OutputError
from nlgkit.formats.files import cache_dir, write_text
from nlgkit.formats.scenes import from_record, to_record
from nlgkit.frontend.evidence import Evidence, Region
from nlgkit.frontend.settings import REGION_MODELS, Precision, Settings
from nlgkit.frontend.vision.detr import DETR
from nlgkit.frontend.vision.dino import DINO
from nlgkit.models import onnx_graph, runtime
from nlgkit.models.hub import digest_files, digest_of
from nlgkit.scene import Scene


def fingerprint(settings: Settings, identity: str = "default") -> str:
    """Changes with any setting, model or line of code that could change a photo's regions.

    `identity` is the front end's.
    """
    here = Path(__file__)
    ours = [
        *map(here.with_name, ("cache.py", "concepts.py", "evidence.py", "workers.py")),
        *(Path(runtime.__file__), Path(onnx_graph.__file__)),
        *here.parent.glob("vision/*.py"),
        *here.parent.glob("vision/shipped/*.*"),
        Path(vocabulary.__file__).with_suffix(".toml"),
    ]
    settings = for_regions(settings)
    weights = None if settings.networks is None else Path(settings.networks)
    parts = (
        digest_files(file for file in ours if file.stem != "prepositions"),  # they run afresh
        [(model := getattr(settings, name)) and digest_of(model) for name in REGION_MODELS],
        [network.identity(weights) for network in (DETR, DINO)],
        (settings.precision, settings.device, settings.scene_node, identity),
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def for_regions(settings: Settings) -> Settings:
    """Only what decides a photo's regions, with `auto` settled so that all machines run alike."""
    given = {name: getattr(settings, name) for name in (*REGION_MODELS, "networks")}
    paths: dict[str, Any] = {name: Path(path) for name, path in given.items() if path is not None}
    return Settings(
        precision=cast(Precision, runtime.choose_precision(settings.precision, settings.device)),
        device=runtime.device_name(settings.device),
        scene_node=settings.scene_node,
        **paths,
    )


class PhotoCache:
    def __init__(self, settings: Settings, identity: str) -> None:
        self._folder = cache_dir() / "photos" / fingerprint(settings, identity)
        self._warned = False

    def get(self, digest: str) -> Evidence | Scene | None:
        try:
            return decode(self._path(digest).read_text(encoding="utf-8"))
        except (OSError, ValueError, KeyError, TypeError, InputError):  # absent or damaged
            return None

    def put(self, digest: str, entry: str) -> None:
        try:
            write_text(self._path(digest), entry)
        except OutputError as error:
            if not self._warned:
                self._warned = True
                logging.getLogger("nlgkit").warning("Photos are not being cached: %s", error)

    def _path(self, digest: str) -> Path:
        return self._folder / digest[:2] / f"{digest[2:]}.json"


def encode(found: Evidence | Scene) -> str:
    entry: dict[str, Any]
    if isinstance(found, Scene):
        entry = {"scene": to_record(found)}
    else:
        regions = [
            {name: dict(v) if isinstance(v, Mapping) else v for name, v in vars(region).items()}
            | {"mask": None if region.mask is None else _rows(region.mask)}
            | {"verbs": [[int(at), dict(scores)] for at, scores in region.verbs.items()]}
            for region in found.regions
        ]
        entry = {"size": found.size, "precision": found.precision, "regions": regions}
    return json.dumps(entry, default=float, separators=(",", ":"))


def decode(text: str) -> Evidence | Scene:
    entry = json.loads(text)
    if "scene" in entry:
        return from_record(entry["scene"])
    regions = tuple(map(_region, entry["regions"]))
    return Evidence(tuple(entry["size"]), regions, (), entry["precision"])


def _rows(mask: NDArray[np.bool_]) -> list[str]:
    return [row.tobytes().decode() for row in mask.astype(np.uint8) + ord("0")]


def _region(record: Mapping[str, Any]) -> Region:
    box, rows = record["box"], record["mask"]
    mask = rows and np.array([np.frombuffer(row.encode(), np.uint8) for row in rows]) == ord("1")
    own = {"box": box and tuple(box), "mask": mask, "verbs": dict(record["verbs"])}
    return Region(**{**record, **own})
