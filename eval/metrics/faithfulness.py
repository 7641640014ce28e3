"""Metrics that need no references: what a text leaves out of its scene, and what it makes up."""

from __future__ import annotations

from collections.abc import Sequence

from nlgkit import Corpus, Item, Metric, Undefined
from nlgkit.eval.faithfulness.stated import stated_facts
from nlgkit.eval.faithfulness.support import VOC, marked_classes, objects_named, unsupported
from nlgkit.eval.faithfulness.terms import DIGEST

Rows = list[tuple[float, float]]


class Coverage(Metric):
    """The share of the scene's facts that the text states, as a mean over the items."""

    name = "coverage"
    needs = ("scenes",)

    def score(self, text: str, item: Item) -> float | None:
        facts = stated_facts(text, item.scene) if item.scene else {}
        return 100 * sum(facts.values()) / len(facts) if facts else None

    def combine(self, totals: Sequence[float]) -> float:
        if not totals[1]:
            raise Undefined("the scenes are empty, so there is no fact to state")
        return super().combine(totals)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"words": DIGEST}


class Hallucination(Metric):
    """The share of texts that name an object, colour, name or number that the scene lacks."""

    name = "hallucination"
    needs = ("scenes",)
    higher_is_better = False

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Rows:
        return [
            (100.0 * bool(item.scene and unsupported(text, item.scene, corpus)), 1.0)
            for text, item in zip(texts, corpus.items, strict=True)
        ]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"words": DIGEST}


class ChairS(Metric):
    """The share of texts that name an object which no true box or reference has (CHAIRs)."""

    name = "chair-s"
    needs = ("boxes",)
    higher_is_better = False

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Rows:
        return [(100.0 * (not all(named)), 1.0) for named in corpus.once(_named, tuple(texts))]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        classes = corpus.once(marked_classes)
        referenced = any(item.references for item in corpus.items)
        return {
            "classes": f"{'voc' if classes == VOC else 'coco'}-{len(classes)}",
            "truth": "boxes+refs" if referenced else "boxes",
            "words": DIGEST,
        }


class ChairI(ChairS):
    """The share of the objects named that no true box or reference has (CHAIRi)."""

    name = "chair-i"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Rows:
        each = corpus.once(_named, tuple(texts))
        return [(100.0 * named.count(False), len(named)) for named in each]

    def combine(self, totals: Sequence[float]) -> float:
        if not totals[1]:
            raise Undefined("no text names an object of a class that the boxes mark")
        return super().combine(totals)


def _named(corpus: Corpus, texts: Sequence[str]) -> list[list[bool]]:
    pairs = zip(texts, corpus.items, strict=True)
    return [[true for _, true in objects_named(text, item, corpus)] for text, item in pairs]
