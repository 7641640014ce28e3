"""How the networks run: on which device, and at which precision."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlgkit.errors import ModelError, UsageError
from nlgkit.frontend.vision.networks.store import FLOAT32_CPU, Network, graph_file
from nlgkit.progress import Progress

# The instruction sets for which ONNX Runtime has integer kernels that outrun its float ones.
_FAST_INT8 = {"AVX2", "X86_V3", "ASIMDDP"}
_SUFFIX = "executionprovider"


@dataclass(frozen=True)
class Session:
    session: Any

    def __call__(self, inputs: Mapping[str, NDArray[np.float32]]) -> list[NDArray[np.float32]]:
        try:
            return list(self.session.run(None, inputs))
        except Exception as error:  # mostly for want of memory, on the device or off it
            raise ModelError(f"a network failed to run; fewer jobs may help ({error})") from error


@dataclass(frozen=True)
class Runtime:
    precision: str = "auto"
    device: str = "cpu"
    weights: Path | None = None
    progress: Progress | None = None

    def open(self, network: Network) -> Session:
        """A session on one thread: we run photos side by side, and results never vary."""
        provider = find_provider(self.device)
        precision = choose_precision(self.precision, self.device)
        on_cpu = provider == "CPUExecutionProvider"
        form = FLOAT32_CPU if on_cpu and precision == "float32" else precision
        path = graph_file(network, form, self.weights, self.progress)
        try:
            session = _start(path, provider)
        except ModelError:
            if not on_cpu:
                raise
            path.unlink(missing_ok=True)  # damaged since we wrote it
            session = _start(graph_file(network, form, self.weights, self.progress), provider)
        if provider not in session.get_providers():  # ONNX Runtime falls back to the CPU silently
            raise ModelError(
                f"device {self.device!r} did not start: check its driver and libraries"
            )
        return Session(session)


def choose_precision(precision: str, device: str) -> str:
    """Settle `auto`: int8 on a processor that runs it faster, float32 elsewhere."""
    if precision != "auto":
        return precision
    simd = np.show_config(mode="dicts").get("SIMD Extensions", {})
    features = {*simd.get("baseline", ()), *simd.get("found", ())}
    return "int8" if device_name(device) == "cpu" and features & _FAST_INT8 else "float32"


def device_name(device: str) -> str:
    """`cuda` for any of `cuda`, `CUDA` and `CUDAExecutionProvider`."""
    return device.lower().removesuffix(_SUFFIX)


def find_provider(device: str) -> str:
    import onnxruntime

    providers = {device_name(name): name for name in onnxruntime.get_available_providers()}
    providers.pop("azure", None)  # it calls web services, and runs no graph
    if (name := device_name(device)) in providers:
        return str(providers[name])
    hint = " For CUDA, install onnxruntime-gpu in place of onnxruntime."
    raise UsageError(
        f"device {device!r} is not available: this ONNX Runtime has {', '.join(providers)}."
        + (hint if name.startswith(("cuda", "gpu", "tensorrt")) else "")
    )


def _start(path: Path, provider: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # failures reach us as exceptions
    options.enable_mem_pattern = False  # it would keep a plan for every shape of photo
    # Or it quantises before the first pooling, which makes that ten times slower.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    try:
        return onnxruntime.InferenceSession(path, options, [provider], enable_fallback=False)
    except Exception as error:  # ONNX Runtime's errors share no base
        raise ModelError(f"{path}: cannot be loaded ({error})") from error
