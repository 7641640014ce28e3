"""The function `correlate`: how well each metric agrees with people's ratings of the same texts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from nlgkit.errors import Failure, InputError, UsageError
from nlgkit.eval import given
from nlgkit.eval.choosing import MetricLike, choose_metrics, make_corpus
from nlgkit.eval.correlation import Correlation, correlations
from nlgkit.eval.scoring import evaluate
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.eval.tokenize import TokenizerName
from nlgkit.eval.truth import Truth, gather, required
from nlgkit.formats.ids import some
from nlgkit.formats.judgements import Judgement, read_judgements
from nlgkit.formats.text import PathLike
from nlgkit.inputs import Input
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress

_RATED = "rated"


@dataclass(frozen=True)
class Agreement:
    """By metric: the correlation with people, the signature, and why any metric has no scores."""

    correlations: Mapping[str, Correlation]
    signatures: Mapping[str, str]
    reasons: Mapping[str, str]
    texts: int
    left_out: tuple[str, ...]
    failures: tuple[Failure, ...]


def correlate(
    ratings: PathLike,
    references: given.References | None = None,
    *,
    column: str | None = None,
    systems: Mapping[str, given.Outputs] | None = None,
    metrics: MetricLike | Iterable[MetricLike] | None = None,
    scenes: Input | None = None,
    boxes: given.Boxes | None = None,
    tokenize: TokenizerName | None = None,
    synonyms: SynonymSource = None,
    plugins: Iterable[PathLike] = (),
    progress: Progress | None = None,
) -> Agreement:
    """Score the rated texts, and correlate the scores with the ratings, a judge to a pair.

    `systems` supplies the texts where the ratings name only the system that wrote them.
    """
    registry = Registry(plugins)
    judged = read_judgements(ratings, column)
    truth = gather(registry, references, scenes, boxes, progress)
    if not truth.ids:
        raise UsageError("there is nothing to score against: give references, scenes or boxes")
    judged, left_out = _with_texts(_with_ids(judged, truth), truth, systems or {}, ratings)
    ids = list(dict.fromkeys(judgement.id for judgement in judged))
    items = dict(zip(ids, truth.items(ids), strict=True))

    corpus = make_corpus([items[j.id] for j in judged], tokenize or truth.tokenize, synonyms)
    chosen = choose_metrics(registry, metrics, corpus)
    texts = {_RATED: [judgement.text or "" for judgement in judged]}
    evaluation = evaluate(texts, corpus, chosen, progress=progress)
    people = [rating for judgement in judged for rating in judgement.ratings]
    found = {}
    for name in chosen:
        scores = zip(evaluation.item_scores(_RATED, name), judged, strict=True)
        found[name] = correlations([score for score, j in scores for _ in j.ratings], people)
    totals = evaluation.scores[_RATED].items()
    return Agreement(
        found,
        signatures={name: total.signature for name, total in totals},
        reasons={name: total.reason for name, total in totals if total.reason},
        texts=len(judged),
        left_out=tuple(left_out),
        failures=(*registry.problems, *evaluation.failures),
    )


def _with_ids(judged: Sequence[Judgement], truth: Truth) -> list[Judgement]:
    """WebNLG's ratings say 3 for the entry Id3."""
    known = set(truth.ids)
    return [
        replace(j, id=f"Id{j.id}") if j.id not in known and f"Id{j.id}" in known else j
        for j in judged
    ]


def _with_texts(
    judged: Sequence[Judgement], truth: Truth, systems: Mapping[str, given.Outputs], path: PathLike
) -> tuple[list[Judgement], list[str]]:
    """The judgements whose text can be found, and a sentence on each kind that is left out."""
    wanted = {j.system for j in judged if j.text is None and j.system}
    kept = [j for j in judged if j.text is not None]
    for name in sorted(wanted & systems.keys()):
        own = [j for j in judged if j.system == name]
        outputs = replace(truth.with_ids(given.outputs(systems[name])), has_ids=True)
        texts = required(list({j.id: None for j in own}), True, outputs, "output")
        kept += [replace(j, text=texts[j.id]) for j in own if j.text is None]
    left_out = []
    if absent := sorted(wanted - systems.keys()):
        left_out.append(
            f"The ratings of {some(absent)} are left out: their outputs were not given."
        )

    quoted = [(j, *j.reference) for j in judged if j.reference]
    if quoted and truth.references is None:
        raise UsageError("these ratings point at captions by id; give their file as the references")
    captions = required(list({id: None for _, id, _ in quoted}), True, truth.references, "captions")
    for judgement, id, nth in quoted:
        if nth >= len(captions[id]):
            raise InputError(f"{id} has no caption #{nth}", path, judgement.place)
        if id != judgement.id:
            kept.append(replace(judgement, text=captions[id][nth]))
    if own_captions := sum(id == judgement.id for judgement, id, _ in quoted):
        left_out.append(f"{own_captions:,} texts are left out: each is one of its own references.")
    if not kept:
        raise InputError(f"no rated text is left to score. {' '.join(left_out)}", path)
    return kept, left_out
