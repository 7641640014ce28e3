"""The function `correlate`: how well each metric agrees with people's ratings of the same texts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nlgkit.errors import Failure, InputError, UsageError
from nlgkit.eval.comparison import SystemRow
from nlgkit.eval.inputs.aligning import Aligner, GroundTruth, gather, make_corpus
from nlgkit.eval.inputs.reading import Boxes, Outputs, References, read_texts
from nlgkit.eval.inputs.suspicions import suspicions
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.eval.inputs.typography import typography
from nlgkit.eval.scoring.evaluate import MetricLike, choose_metrics, evaluate
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.formats.given import Fields
from nlgkit.formats.ids import Keyed, some
from nlgkit.formats.judgements import Judgement, read_judgements
from nlgkit.formats.readings import Reading, doubt, together
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress


@dataclass(frozen=True)
class Correlation:
    """Over `n` pairs. Each is from -1 to 1, or None where one side never varies."""

    n: int
    pearson: float | None = None
    spearman: float | None = None
    kendall_b: float | None = None
    kendall_c: float | None = None


@dataclass(frozen=True)
class Agreement:
    """By metric: the correlation with people, the signature, and why any metric has no scores."""

    correlations: Mapping[str, Correlation]
    signatures: Mapping[str, str]
    reasons: Mapping[str, str]
    texts: int
    left_out: tuple[str, ...]
    failures: tuple[Failure, ...]
    #: How each file was read, and what was left unused.
    readings: tuple[Reading, ...] = ()
    warnings: tuple[str, ...] = ()


def correlate(
    ratings: PathLike | Fields,
    references: References | None = None,
    *,
    column: str | None = None,
    systems: Mapping[str, Outputs] | None = None,
    metrics: MetricLike | Iterable[MetricLike] | None = None,
    scenes: Input | None = None,
    boxes: Boxes | None = None,
    tokenize: TokenizerName | None = None,
    lowercase: bool = False,
    synonyms: SynonymSource = None,
    plugins: Iterable[PathLike] = (),
    progress: Progress | None = None,
    settings: Settings | None = None,
) -> Agreement:
    """Score the rated texts, and correlate the scores with the ratings, a judge to a pair.

    `systems` supplies the texts where the ratings name only the system that wrote them.
    """
    registry = Registry(plugins, settings, progress)
    with together() as readings:
        judged = read_judgements(ratings, column)
        readings[0].matched = "id"
        wanted = sorted(
            {j.system for j in judged if j.text is None and j.system} & {*(systems or ())}
        )
        given = [read_texts((systems or {})[n], registry, f"the outputs of {n}") for n in wanted]
        truth, given = gather(registry, references, scenes, boxes, given, settings, progress)
        if not truth.ids:
            raise UsageError("there is nothing to score against: give references, scenes or boxes")
        for file in truth.parts:
            for reading in file.readings:
                reading.matched = "id" if file.has_ids else "order"
        outputs = dict(zip(wanted, given, strict=True))
        judged, left_out = _with_texts(_with_ids(judged, truth), truth, outputs, readings[0].name)
        ids = list(dict.fromkeys(judgement.id for judgement in judged))
        items = {item.id: item for item in Aligner(ids).items(truth)}
        judged = [judgement for judgement in judged if judgement.id in items]
        if truth.references and not truth.references.has_ids:
            what = (
                "has no ids, so its items go to the ratings' ids in the order that those first come"
            )
            doubt(truth.references.readings[0], what)
        corpus = make_corpus(
            [items[j.id] for j in judged], tokenize or truth.tokenize, synonyms, lowercase
        )
    rated = SystemRow("rated", "file", texts=[judgement.text or "" for judgement in judged])
    run = evaluate([rated], corpus, choose_metrics(registry, metrics, corpus), progress=progress)
    people = [rating for judgement in judged for rating in judgement.ratings]
    found = {}
    for name, scores in run.rows[0].item_scores.items():
        each = [score for score, j in zip(scores, judged, strict=True) for _ in j.ratings]
        found[name] = correlations(each, people)
    # Flickr8k-Expert pairs its photos with other photos' captions on purpose.
    own = {} if any(j.reference for j in judged) else {"the ratings": rated.texts}
    suspected = suspicions(own, [item.references for item in corpus.items])
    suspected += typography({"the ratings": rated.texts}, corpus, run.rows[0].scores)
    totals = run.rows[0].scores.items()
    return Agreement(
        found,
        signatures={name: total.signature for name, total in totals},
        reasons={name: total.reason for name, total in totals if total.reason},
        texts=len(judged),
        left_out=tuple(left_out),
        failures=(*registry.problems, *run.failures),
        readings=tuple(readings),
        warnings=(*(warning for reading in readings for warning in reading.warnings), *suspected),
    )


def correlations(xs: Sequence[float | None], ys: Sequence[float | None]) -> Correlation:
    """Pairs that hold a None are left out."""
    pairs = [(x, y) for x, y in zip(xs, ys, strict=True) if x is not None and y is not None]
    # Rounded, so that two equal scores tie however they were computed.
    x, y = np.array(pairs, dtype=np.float64).reshape(-1, 2).round(9).T
    if min(len(set(x)), len(set(y))) < 2:
        return Correlation(len(pairs))
    from scipy import stats  # a second to import, which a report without ratings must not pay

    taus = (stats.kendalltau(x, y, variant=variant) for variant in "bc")
    results = (stats.pearsonr(x, y), stats.spearmanr(x, y), *taus)
    return Correlation(len(pairs), *(float(result.statistic) for result in results))


def _with_ids(judged: Sequence[Judgement], truth: GroundTruth) -> list[Judgement]:
    """WebNLG's ratings say 3 for the entry Id3."""
    known = set(truth.ids)
    return [
        replace(j, id=f"Id{j.id}") if j.id not in known and f"Id{j.id}" in known else j
        for j in judged
    ]


def _with_texts(
    judged: Sequence[Judgement],
    truth: GroundTruth,
    systems: Mapping[str, Keyed[str]],
    path: PathLike,
) -> tuple[list[Judgement], list[str]]:
    """The judgements whose text can be found, and a sentence on each kind that is left out."""
    wanted = {j.system for j in judged if j.text is None and j.system}
    kept = [j for j in judged if j.text is not None]
    for name in sorted(wanted & systems.keys()):
        own = [j for j in judged if j.system == name]
        outputs = replace(truth.with_ids(systems[name]), has_ids=True)
        texts = Aligner(list({j.id: None for j in own})).take(outputs, "output")
        kept += [replace(j, text=texts[j.id]) for j in own if j.text is None]
    left_out = []
    if absent := sorted(wanted - systems.keys()):
        left_out.append(
            f"The ratings of {some(absent)} are left out: their outputs were not given."
        )

    quoted = [(j, *j.reference) for j in judged if j.reference]
    if quoted and truth.references is None:
        raise UsageError("these ratings point at captions by id; give their file as the references")
    captions = Aligner(list({id: None for _, id, _ in quoted})).take(truth.references, "captions")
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
