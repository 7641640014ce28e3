"""The built-in metrics, registered as an outsider's would be."""

from __future__ import annotations

from nlgkit import Metric, hookimpl


@hookimpl
def nlgkit_metrics() -> list[type[Metric]]:
    # Imported here, since this module loads on every run and these need numpy.
    from nlgkit.eval.metrics.bertscore import BertScore
    from nlgkit.eval.metrics.bleu import BLEU_METRICS
    from nlgkit.eval.metrics.chrf import Chrf
    from nlgkit.eval.metrics.cider import Cider
    from nlgkit.eval.metrics.distinct import Distinct1, Distinct2
    from nlgkit.eval.metrics.fact_precision import FactPrecision
    from nlgkit.eval.metrics.fact_recall import FactRecall
    from nlgkit.eval.metrics.faithfulness import ChairI, ChairS, Coverage, Hallucination
    from nlgkit.eval.metrics.meteor import Meteor
    from nlgkit.eval.metrics.nist import Nist
    from nlgkit.eval.metrics.parent import Parent
    from nlgkit.eval.metrics.photo_match import PhotoMatch, PhotoMatchRef
    from nlgkit.eval.metrics.rouge import RougeL
    from nlgkit.eval.metrics.semantic import Semantic
    from nlgkit.eval.metrics.ter import Ter

    return [
        *(*BLEU_METRICS, Chrf, Meteor, RougeL, Cider, Ter, Nist, Parent, Semantic, BertScore),
        *(Coverage, Hallucination, ChairS, ChairI, FactRecall, FactPrecision),
        *(PhotoMatch, PhotoMatchRef, Distinct1, Distinct2),
    ]
