"""Each network's ONNX file: built from the makers' weights once, then kept in the cache."""

from __future__ import annotations

import hashlib
import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlgkit.errors import ModelError
from nlgkit.formats.files import cache_dir, write_atomic
from nlgkit.frontend.vision.digest import digest_files, digest_of
from nlgkit.models import hub
from nlgkit.progress import Progress

# With Winograd's convolution, which would magnify the error of a GPU's shortened floats.
FLOAT32_CPU = "float32-cpu"


@dataclass(frozen=True)
class Network:
    repo: str
    revision: str
    sha256: str  # of the weights at that revision
    builder: str  # the module here that builds the graph; onnx is slow to import, so by name

    def file(self, folder: Path | None, progress: Progress | None = None) -> Path:
        return hub.fetch(self.repo, self.revision, "model.safetensors", folder, progress)

    def identity(self, folder: Path | None) -> str:
        """The digest of the weights that would be used, found without downloading them."""
        return self.sha256 if folder is None else digest_of(self.file(folder))


def load_weights(
    network: Network, folder: Path | None = None, progress: Progress | None = None
) -> dict[str, Any]:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    path = network.file(folder, progress)
    if folder is None and digest_of(path) != network.sha256:
        raise ModelError(f"{path.resolve()}: this download is damaged; delete it and run again")
    try:
        return load_file(path)
    except (SafetensorError, TypeError) as error:
        raise ModelError(f"{path}: not a usable safetensors file ({error})") from error


def graph_file(network: Network, form: str, folder: Path | None, progress: Progress | None) -> Path:
    """`form` is a precision or FLOAT32_CPU. The name has a digest of the weights and our code."""
    here = Path(__file__).parent
    recipe = digest_files([*here.glob("*graph.py"), here / "ranges.json"])
    digest = hashlib.sha256(f"{network.identity(folder)} {recipe}".encode()).hexdigest()[:16]
    path = cache_dir() / "networks" / f"{network.repo.partition('/')[2]}-{form}-{digest}.onnx"
    if path.is_file():
        return path

    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The lock spares a second first run the work; the atomic write is what keeps it safe.
        with FileLock(path.with_suffix(".lock")):
            if not path.is_file():
                _build(network, form, folder, progress, path)
    except OSError as error:
        raise ModelError(
            f"{path.parent}: the networks cannot be kept here ({error.strerror}); "
            "set NLGKIT_CACHE to a folder that you can write to"
        ) from error
    return path


def _build(
    network: Network, form: str, folder: Path | None, progress: Progress | None, path: Path
) -> None:
    from nlgkit.frontend.vision.networks.graph import Graph

    stage, report = f"Preparing {network.repo}", progress or (lambda *_: None)
    report(stage, 0, 1)
    builder = importlib.import_module(f"nlgkit.frontend.vision.networks.{network.builder}")
    graph = Graph(int8=form == "int8", winograd=form == FLOAT32_CPU)
    try:
        builder.build(graph, load_weights(network, folder, progress))
    except (KeyError, ValueError) as error:
        raise ModelError(
            f"{network.file(folder)}: these are not weights of {network.repo} ({error!r})"
        ) from error
    with write_atomic(path) as file:
        file.write(graph.serialise())
    report(stage, 1, 1)
