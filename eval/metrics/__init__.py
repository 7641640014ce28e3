"""The built-in metrics, registered as an outsider's would be."""

from __future__ import annotations

from nlgkit import Metric, hookimpl


@hookimpl
def nlgkit_metrics() -> list[type[Metric]]:
    # Imported here, since this module loads on every run and these need numpy.
    from nlgkit.eval.metrics.bleu import BLEU_METRICS
    from nlgkit.eval.metrics.chrf import Chrf
    from nlgkit.eval.metrics.cider import Cider
    from nlgkit.eval.metrics.faithfulness import ChairI, ChairS, Coverage, Hallucination
    from nlgkit.eval.metrics.meteor import Meteor
    from nlgkit.eval.metrics.rouge import RougeL
    from nlgkit.eval.metrics.semantic import Semantic

    by_references = [*BLEU_METRICS, Chrf, Meteor, RougeL, Cider, Semantic]
    return [*by_references, Coverage, Hallucination, ChairS, ChairI]
