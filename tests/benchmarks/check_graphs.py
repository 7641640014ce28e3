"""Check both float32 graphs against transformers, and keep its answers as a test's sample.

python tests/benchmarks/check_graphs.py .venv-peers
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.datasets import load_sample_image

from nlgkit.frontend.vision import detr, dino
from nlgkit.frontend.vision.photo import grid_shape, to_tensor
from nlgkit.models.runtime import Runtime

HERE = Path(__file__).parent
SAMPLE = HERE.parent / "frontend" / "vision" / "transformers-china.npz"


def main(peers):
    pixels = load_sample_image("china.jpg")
    rows, columns = grid_shape(pixels, dino.PATCHES)
    for_detr = detr.to_inputs(pixels)
    for_dino = to_tensor(pixels, rows * dino.PATCH, columns * dino.PATCH)
    with tempfile.TemporaryDirectory() as folder:
        given, answered = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(given, detr=for_detr["pixels"], dino=for_dino)
        arguments = [given, detr.DETR.file(None), dino.DINO.revision, answered]
        subprocess.run([peers / "bin/python", HERE / "peer_outputs.py", *arguments], check=True)
        theirs = dict(np.load(answered))

    runtime = Runtime("float32")
    ours = runtime.open(detr.DETR)(for_detr)
    ours += runtime.open(dino.DINO)({"pixels": for_dino})
    for name, array in zip(("scores", "boxes", "tokens"), ours, strict=True):
        print(f"{name}: largest difference {np.abs(array - theirs[name]).max():.1e}")
    np.savez_compressed(
        SAMPLE,
        nothing=theirs["scores"][0, :, -1],
        boxes=theirs["boxes"][0],
        tokens=theirs["tokens"][0, ::50],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
