"""METEOR (Lavie and Agarwal 2007) through nltk, with our synonym table in place of WordNet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import chain
from types import SimpleNamespace
from typing import Any

from nlgkit import Corpus, Metric
from nlgkit.eval.metrics.ngrams import tokenized
from nlgkit.eval.synonyms import Synonyms

PARAMETERS = {"alpha": 0.9, "beta": 3.0, "gamma": 0.5}  # nltk's defaults


class Meteor(Metric):
    """Aligned words, by form, stem and synonym. nltk's variant, which is not METEOR 1.5."""

    name = "meteor"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        meteor_score, stemmer = _nltk()
        rows = []
        for words, *references in tokenized(corpus, texts):
            thesaurus = _Thesaurus(words, references, corpus.synonyms(), stemmer)
            score = meteor_score(
                references, words, stemmer=stemmer, wordnet=thesaurus, **PARAMETERS
            )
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


@dataclass(frozen=True)
class _Synset:
    """One word, in the shape of a WordNet synset and of its one lemma."""

    word: str

    def lemmas(self) -> list[_Synset]:
        return [self]

    def name(self) -> str:
        return self.word


class _Thesaurus:
    """Stands in for WordNet on one item. nltk asks it about stems, so it answers in stems."""

    def __init__(
        self,
        words: Sequence[str],
        references: Sequence[Sequence[str]],
        synonyms: Synonyms,
        stemmer: Any,
    ) -> None:
        self._found: dict[str, list[_Synset]] = {}
        for word, others in synonyms.among(words, chain.from_iterable(references)).items():
            found = self._found.setdefault(stemmer.stem(word.lower()), [])
            found += (_Synset(stemmer.stem(other.lower())) for other in others)

    def synsets(self, stem: str) -> Sequence[_Synset]:
        return self._found.get(stem, ())


@cache
def _nltk() -> tuple[Any, Any]:
    """nltk's `meteor_score`, and its Porter stemmer with a memory."""
    # nltk takes seconds to import, which the other metrics must not pay.
    from nltk.stem.porter import PorterStemmer
    from nltk.translate.meteor_score import meteor_score

    return meteor_score, SimpleNamespace(stem=cache(PorterStemmer().stem))
