"""What a metric finds wrong with a text, for the gallery to show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nlgkit.eval.comparison import Mark
from nlgkit.plugin.base import Corpus, Metric


@dataclass(frozen=True)
class Faults:
    """Each has an entry an item, or none at all where the metric does not look for that."""

    #: The facts that the text does not state, as the gallery lists the scene's.
    missing: Sequence[Sequence[Sequence[str]]] = ()
    #: The clauses that are `unsupported` or `contradicted`.
    clauses: Sequence[Sequence[Mark]] = ()


class FaultFinder(Metric):
    """A metric that can say why a text scores as it does."""

    def faults(self, texts: Sequence[str], corpus: Corpus) -> Faults:
        raise NotImplementedError
