"""Translation edit rate (Snover et al. 2006), by sacreBLEU."""

from __future__ import annotations

from collections.abc import Sequence

from nlgkit import Corpus, Metric, Undefined

# The search for shifts takes minutes beyond this, as for a model that repeats itself without end.
MAX_WORDS = 1000


class Ter(Metric):
    """Edits needed to reach the closest reference, for each 100 words, as sacreBLEU's TER."""

    name = "ter"
    higher_is_better = False
    default = False

    def __init__(
        self, case_sensitive: bool = False, normalized: bool = False, no_punct: bool = False
    ) -> None:
        self._cased, self._normalized, self._no_punct = case_sensitive, normalized, no_punct

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        from sacrebleu.metrics.ter import TER

        ter = TER(self._normalized, self._no_punct, case_sensitive=self._cased)
        rows = []
        for text, item in zip(texts, corpus.items, strict=True):
            if max(len(each.split()) for each in (text, *item.references)) > MAX_WORDS:
                raise Undefined(f"item {item.id} has a text of over {MAX_WORDS:,} words")
            found = ter.sentence_score(text, item.references)
            rows.append((found.num_edits, found.ref_length))
        return rows

    def combine(self, totals: Sequence[float]) -> float:
        edits, length = totals
        return 100 * edits / length if length else 100.0 * bool(edits)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {
            "case": "mixed" if self._cased else "lc",
            "tok": "tercom",
            "norm": "yes" if self._normalized else "no",
            "punct": "no" if self._no_punct else "yes",
        }
