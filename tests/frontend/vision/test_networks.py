import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import save_file
from sklearn.datasets import load_sample_image

from nlgkit.errors import ModelError, UsageError
from nlgkit.frontend.vision.networks.detr import DETR, NOUNS, Detr, to_inputs
from nlgkit.frontend.vision.networks.dino import DINO, Dino
from nlgkit.frontend.vision.networks.graph import WEIGHT_LIMIT, Graph, quantise
from nlgkit.frontend.vision.networks.store import graph_file
from nlgkit.frontend.vision.networks.winograd_graph import convolve
from nlgkit.models import runtime
from nlgkit.models.runtime import Runtime, choose_precision, find_provider

CHINA = load_sample_image("china.jpg")
# Written by tests/benchmarks/check_graphs.py.
THEIRS = np.load(Path(__file__).with_name("transformers-china.npz"))


def test_detr_gives_what_transformers_gives():
    scores, boxes = Runtime("float32").open(DETR)(to_inputs(CHINA))
    assert scores[0, :, -1] == pytest.approx(THEIRS["nothing"], abs=5e-3)
    assert boxes[0] == pytest.approx(THEIRS["boxes"], abs=5e-3)


def test_dino_gives_what_transformers_gives():
    features = Dino(Runtime("float32"))(CHINA)
    tokens = np.vstack([features.whole, *features.grid])[::50]
    assert tokens == pytest.approx(THEIRS["tokens"], abs=2e-2)


@pytest.mark.parametrize("side", [2, 3, 4])
def test_winograd_equals_a_plain_convolution_at_every_size(side):
    chance = np.random.default_rng(0)
    weight, bias = chance.normal(size=(5, 3, 3, 3)), chance.normal(size=5)
    layer = weight.astype(np.float32), bias.astype(np.float32)
    graph = Graph(int8=False)
    x = graph.input("x", [1, 3, "height", "width"])
    plain = graph.op("Conv", x, *layer, pads=[1] * 4)
    graph.outputs({"plain": plain, "tiled": convolve(graph, x, layer, side)})
    session = onnxruntime.InferenceSession(graph.serialise())
    for height, width in np.ndindex(9, 9):
        picture = chance.normal(size=(1, 3, height + 1, width + 1)).astype(np.float32)
        expected, tiled = session.run(None, {"x": picture})
        assert tiled == pytest.approx(expected, abs=1e-4)


def test_other_devices_get_plain_convolutions(monkeypatch):
    forms, providers = [], ["CPUExecutionProvider", "CUDAExecutionProvider"]
    started = SimpleNamespace(get_providers=lambda: providers)
    monkeypatch.setattr(runtime, "graph_file", lambda network, form, *_: forms.append(form))
    monkeypatch.setattr(runtime, "_start", lambda path, provider: started)
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: providers)
    for device in ("cpu", "cuda"):
        Runtime("float32", device).open(DETR)
    assert forms == ["float32-cpu", "float32"]


def test_int8_features_stay_close():
    exact, fast = (Dino(Runtime(precision))(CHINA).grid for precision in ("float32", "int8"))
    cosines = (exact * fast).sum(2) / np.linalg.norm(exact, axis=2) / np.linalg.norm(fast, axis=2)
    assert cosines.mean() > 0.98


def test_int8_finds_the_same_cat():
    from skimage.data import chelsea

    exact, fast = (Detr(Runtime(precision))(chelsea()) for precision in ("float32", "int8"))
    cat = NOUNS.index("cat")
    assert min(exact.scores[:, cat].max(), fast.scores[:, cat].max()) > 0.98
    boxes = [found.boxes[found.scores[:, cat].argmax()] for found in (exact, fast)]
    assert boxes[0] == pytest.approx(boxes[1], abs=0.02)


@pytest.mark.parametrize("shape", [(8, 64), (8, 64, 1, 1), (8, 16, 3, 3)])
def test_integer_weights_cannot_overflow_16_bits(shape):
    weight = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    integers, scale = quantise(weight)
    assert 2 * 255 * int(np.abs(integers).max()) < 2**15
    assert np.abs(integers).max() == WEIGHT_LIMIT
    assert np.abs(integers.T - weight.T / scale).max() < 1


@pytest.mark.parametrize(
    ("found", "device", "expected"),
    [
        (["X86_V3"], "cpu", "int8"),
        (["AVX", "AVX2"], "CPUExecutionProvider", "int8"),
        (["SSE42", "AVX"], "cpu", "float32"),
        (["X86_V3"], "cuda", "float32"),
    ],
)
def test_auto_follows_the_processor(monkeypatch, found, device, expected):
    monkeypatch.setattr(np, "show_config", lambda mode: {"SIMD Extensions": {"found": found}})
    assert choose_precision("auto", device) == expected
    assert choose_precision("float32", device) == "float32"


def test_a_missing_device_is_named(monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(
        UsageError, match=r"'CUDA' is not available: .* has cpu\. .*onnxruntime-gpu"
    ):
        find_provider("CUDA")


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_device_that_does_not_start_is_not_replaced_silently(monkeypatch):
    monkeypatch.setattr(runtime, "find_provider", lambda device: "QNNExecutionProvider")
    with pytest.raises(ModelError, match="'qnn' did not start"):
        Runtime("int8", "qnn").open(DINO)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NLGKIT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "networks"


def test_first_runs_at_once_leave_one_whole_graph(empty_cache):
    code = "from nlgkit.frontend.vision.networks.dino import *; Dino(Runtime('int8'))"
    runs = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    [graph] = [file for file in empty_cache.iterdir() if file.suffix != ".lock"]
    built = graph.read_bytes()

    graph.write_bytes(built[:1000])
    Dino(Runtime("int8"))
    assert graph.read_bytes() == built, "a damaged graph is built again"


def test_a_folder_of_weights(empty_cache, tmp_path):
    file = tmp_path / "dinov2-small" / "model.safetensors"
    file.parent.mkdir()
    file.symlink_to(DINO.file(None))
    assert graph_file(DINO, "int8", tmp_path, None) == graph_file(DINO, "int8", None, None)

    file.unlink()
    save_file({"other": np.zeros(1)}, file)
    with pytest.raises(ModelError, match="not weights of facebook/dinov2-small"):
        graph_file(DINO, "int8", tmp_path, None)
    file.write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(ModelError, match="not a usable safetensors file"):
        graph_file(DINO, "int8", tmp_path, None)
