"""The peers' side of each benchmark. Runs in their environment, and prints its seconds as JSON."""

import contextlib
import json
import sys
import time
from pathlib import Path


def _detector():
    """DETR from its configuration: timing needs no weights, and this spares it loading them."""
    import torch
    import transformers
    from PIL import Image

    backbone = transformers.ResNetConfig(out_features=["stage4"])
    config = transformers.DetrConfig(backbone_config=backbone, num_labels=91)
    model = transformers.DetrForObjectDetection(config).eval()
    processor = transformers.DetrImageProcessorPil()

    @torch.inference_mode()
    def detect(path, **options):
        image = Image.open(path).convert("RGB")
        outputs = model(**processor(image, return_tensors="pt", **options))
        return processor.post_process_object_detection(outputs, 0.9, [image.size[::-1]])

    return detect


def detect_once(path):
    _detector()(path)


def detect_all(sizes_file):
    """Seconds a photo at our input sizes, and on every fifth photo at the default size."""
    sizes = json.loads(Path(sizes_file).read_text())
    detect = _detector()
    detect(next(iter(sizes)))
    start = time.perf_counter()
    for path, (height, width) in sizes.items():
        detect(path, size={"height": height, "width": width})
    middle = time.perf_counter()
    few = list(sizes)[::5]
    for path in few:
        detect(path)
    return (middle - start) / len(sizes), (time.perf_counter() - middle) / len(few)


def metrics(texts_file):
    """The texts come tokenised, which spares pycocoevalcap its Java tokeniser."""
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.cider.cider import Cider
    from pycocoevalcap.rouge.rouge import Rouge

    texts = json.loads(Path(texts_file).read_text())
    references = dict(enumerate(texts["references"]))
    start = time.perf_counter()
    with contextlib.redirect_stdout(None):
        for outputs in texts["systems"].values():
            for scorer in (Bleu(4), Rouge(), Cider()):
                scorer.compute_score(references, {at: [text] for at, text in enumerate(outputs)})
    return time.perf_counter() - start


def bootstrap(texts_file):
    from sacrebleu.metrics import BLEU
    from sacrebleu.significance import PairedTest

    texts = json.loads(Path(texts_file).read_text())
    streams = list(zip(*texts["references"], strict=True))
    start = time.perf_counter()
    two = list(texts["systems"].items())[:2]
    PairedTest(two, {"BLEU": BLEU(references=streams)}, None, test_type="bs", n_samples=1000)()
    return time.perf_counter() - start


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
