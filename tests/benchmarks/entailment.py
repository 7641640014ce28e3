"""fact-recall and fact-precision on 16 systems, beside transformers' pipeline. Prints JSON."""

import json
import random
import sys
import time
from pathlib import Path

import inputs

import nlgkit
from nlgkit.eval.meaning.passage import Passage
from nlgkit.eval.metrics.entailment import DEBERTA
from nlgkit.models.inference import Inference
from nlgkit.models.pretrained import PINNED

ITEMS = 60
# The peer is timed on this many of its pairs, drawn evenly: each call costs it the same.
TIMED = 400


def ours(scenes, systems):
    """The seconds from the moment that the model is loaded, and every pair that was asked."""
    asked, call = {}, Inference.__call__

    def recorded(self, pairs):
        asked[name].update(dict.fromkeys(pairs))
        return call(self, pairs)

    from nlgkit.eval.inputs.aligning import make_corpus
    from nlgkit.plugin.registry import Registry

    registry = Registry(settings=nlgkit.Settings(cache=False))
    metrics = [registry.metric(name)[1] for name in ("fact-recall", "fact-precision")]
    metrics[0]._ask([("It is warm.", "It is loaded.")])
    corpus = make_corpus([nlgkit.Item(scene.id, scene=scene) for scene in scenes], "13a")
    Inference.__call__, start = recorded, time.perf_counter()
    for name, texts in systems.items():
        asked[name] = {}
        for metric in metrics:
            metric.statistics(texts, corpus)
    return time.perf_counter() - start, [pair for own in asked.values() for pair in own]


def plain_pairs(scenes, systems):
    """Dušek and Kasner's method: the text against each fact, the facts against each sentence."""
    for texts in systems.values():
        for scene, text in zip(scenes, texts, strict=True):
            passage = Passage(text, scene, 512)
            facts = [fact.sentences()[0] for fact in passage.assertions]
            yield from ((text, fact) for fact in facts)
            yield from ((" ".join(facts), passage.text[a:b]) for a, b in passage.sentences)


def pair_by_pair(pairs):
    from transformers import pipeline

    classify = pipeline("text-classification", DEBERTA, revision=PINNED[DEBERTA], device="cpu")
    classify({"text": "It is warm.", "text_pair": "It is loaded."})
    drawn = random.Random(0).sample(pairs, min(TIMED, len(pairs)))
    start = time.perf_counter()
    for first, second in drawn:
        classify({"text": first, "text_pair": second})
    return (time.perf_counter() - start) * len(pairs) / len(drawn)


if __name__ == "__main__":
    folder, data = Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None
    scenes, systems = inputs.facts(data, ITEMS, folder)
    seconds, asked = ours(scenes, systems)
    plain = list(plain_pairs(scenes, systems))
    print(json.dumps([seconds, pair_by_pair(asked), pair_by_pair(plain), len(asked), len(plain)]))
