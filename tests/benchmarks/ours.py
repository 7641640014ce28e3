"""Our side of each benchmark, in a process of its own. Prints its seconds as JSON."""

import json
import statistics
import sys
import time
from pathlib import Path

import nlgkit

METRICS = ["bleu-1", "bleu-2", "bleu-3", "bleu-4", "rouge-l", "cider"]


def input_sizes(folder):
    from nlgkit.frontend.vision.detr import to_inputs
    from nlgkit.frontend.vision.photo import load_photo

    photos = sorted(Path(folder).iterdir())
    return {str(path): to_inputs(load_photo(path).pixels)["pixels"].shape[2:] for path in photos}


def parse(folder, precision, front_end="default"):
    """Seconds a photo, from the moment that the networks are loaded."""
    from nlgkit.frontend import workers

    start, load = [], workers.LocalWorkers.__init__

    def timed(*arguments):
        load(*arguments)
        start.append(time.perf_counter())

    workers.LocalWorkers.__init__ = timed
    settings = nlgkit.Settings(precision=precision, cache=False, front_end=front_end)
    scenes = nlgkit.parse(folder, settings=settings)
    return (time.perf_counter() - start[0]) / len(scenes)


def crf(folder):
    """The median seconds of building and solving a photo's CRF, and of all the work on it."""
    from nlgkit.frontend.base import Chosen, Default
    from nlgkit.frontend.crf.labeller import Labeller
    from nlgkit.frontend.runner import gather

    labeller, own, whole, last = Labeller(), [], [], time.perf_counter()
    seen = []
    for each in gather(
        [folder], Chosen(Default(), "default"), nlgkit.Settings(jobs=1, cache=False)
    ):
        seen.append(each)
        whole.append(time.perf_counter() - last)
        last = time.perf_counter()
    for each in seen:
        start = time.perf_counter()
        labeller.label(each.evidence, each.id)
        own.append(time.perf_counter() - start)
    return statistics.median(own), statistics.median(whole)


def generator(name, scenes_file):
    """Seconds a scene. Each scene is new to the generator, and a few load its models first."""
    from nlgkit.formats.scenes import read_scenes
    from nlgkit.plugin.registry import Registry

    scenes = list(read_scenes(scenes_file))
    _, chosen = Registry().generator(name)
    for scene in scenes[:5]:
        chosen.generate(scene)
    start = time.perf_counter()
    for scene in scenes[5:]:
        chosen.generate(scene)
    return (time.perf_counter() - start) / len(scenes[5:])


def _evaluate(texts_file, systems, names, tokenize, samples):
    from nlgkit.eval.comparison import SystemRow
    from nlgkit.eval.inputs.aligning import make_corpus
    from nlgkit.eval.scoring.evaluate import choose_metrics, evaluate
    from nlgkit.plugin.registry import Registry

    texts, registry = json.loads(Path(texts_file).read_text()), Registry()
    rows = [SystemRow(name, "file", texts=own) for name, own in texts["systems"].items()][:systems]
    start = time.perf_counter()
    items = [nlgkit.Item(str(at), tuple(each)) for at, each in enumerate(texts["references"])]
    corpus = make_corpus(items, tokenize=tokenize)
    result = evaluate(rows, corpus, choose_metrics(registry, names, corpus), samples=samples)
    assert all(score.score for row in result.scores.values() for score in row.values())
    return time.perf_counter() - start


def metrics(texts_file):
    return _evaluate(texts_file, 5, METRICS, "caption", samples=0)


def bootstrap(texts_file):
    return _evaluate(texts_file, 2, ["bleu-4"], "13a", samples=1000)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
