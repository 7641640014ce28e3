"""METEOR (Lavie and Agarwal 2007) through nltk, with our synonym table in place of WordNet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import version
from itertools import chain
from types import SimpleNamespace
from typing import Any

from nlgkit import Corpus, Metric
from nlgkit.eval.metrics.ngrams import tokenized

PARAMETERS = {"alpha": 0.9, "beta": 3.0, "gamma": 0.5}  # nltk's defaults


class Meteor(Metric):
    """Aligned words, by form, stem and synonym. nltk's variant, which is not METEOR 1.5."""

    name = "meteor"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        meteor_score, stemmer = _nltk()
        rows = []
        for words, *references in tokenized(corpus, texts):
            synonyms = corpus.synonyms().among(words, chain.from_iterable(references))
            wordnet = _thesaurus(synonyms, stemmer.stem)
            score = meteor_score(references, words, stemmer=stemmer, wordnet=wordnet, **PARAMETERS)
            rows.append((100 * score, 1.0))
        return rows

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {
            "variant": f"nltk-{version('nltk')}",
            **PARAMETERS,
            "stem": "porter",
            "syn": corpus.synonyms().signature,
            "tok": corpus.tokenizer,
            "case": "lc",
        }


def _thesaurus(synonyms: Mapping[str, Sequence[str]], stem: Callable[[str], str]) -> Any:
    """Stands in for WordNet on one item. nltk asks it about stems, so it answers in stems."""
    lemmas = defaultdict(list)
    for word, others in synonyms.items():
        for other in others:
            lemmas[stem(word.lower())].append(SimpleNamespace(name=partial(stem, other.lower())))
    return SimpleNamespace(synsets=lambda asked: [SimpleNamespace(lemmas=lemmas[asked].copy)])


@cache
def _nltk() -> tuple[Any, Any]:
    """nltk's `meteor_score`, and its Porter stemmer with a memory."""
    # nltk takes seconds to import, which the other metrics must not pay.
    from nltk.stem.porter import PorterStemmer
    from nltk.translate.meteor_score import meteor_score

    return meteor_score, SimpleNamespace(stem=cache(PorterStemmer().stem))
