"""Open a network in ONNX Runtime, building its graph into the cache the first time."""

from __future__ import annotations

import hashlib
import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlgkit import hub


@dataclass(frozen=True)
class Network:
    repo: str
    revision: str
    builder: str


@dataclass(frozen=True)
class Runtime:
    precision: str = "float32"
    device: str = "cpu"
    weights: Path | None = None
    progress: Callable[[str, int, int | None], None] | None = None

    def open(self, network: Network) -> Any:
        import onnxruntime

        here = Path(__file__).parent
        digest = hashlib.sha256(b"".join(p.read_bytes() for p in sorted(here.glob("*graph.py"))))
        name = f"{network.builder}-{self.precision}-{digest.hexdigest()[:16]}.onnx"
        path = Path.home() / '.cache/nlgkit' / "networks" / name
        if not path.exists():
            from safetensors.numpy import load_file

            source = hub.fetch(network.repo, network.revision, "model.safetensors", self.weights)
            builder = importlib.import_module(f"{__package__}.{network.builder}")
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.with_suffix('.tmp').open('wb') as file:
                file.write(builder.build(load_file(source), self.precision == "int8"))
            path.with_suffix('.tmp').rename(path)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
