"""The function `correlate`: how well each metric agrees with people's ratings of the same texts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nlgkit.errors import Failure, InputError, UsageError
from nlgkit.eval.comparison import Comparison, SystemRow, as_stored
from nlgkit.eval.inputs.aligning import Aligner, GroundTruth, gather, make_corpus
from nlgkit.eval.inputs.reading import Boxes, Outputs, References, read_texts
from nlgkit.eval.inputs.suspicions import suspicions
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.eval.inputs.typography import typography
from nlgkit.eval.rating.rated_run import read_rated
from nlgkit.eval.runs.experiment import listed
from nlgkit.eval.scoring.evaluate import MetricLike, choose_metrics, evaluate
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.formats.given import Fields
from nlgkit.formats.ids import Keyed, some
from nlgkit.formats.judgements import Judgement, RunRow
from nlgkit.formats.readings import Reading, doubt, together
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input
from nlgkit.plugin.base import Item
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

    `systems` supplies the texts where the ratings name only the system that wrote them. A run
    folder, or its `ratings.csv`, needs nothing else, and gives the figures of its report.
    """
    registry = Registry(plugins, settings, progress)
    with together() as readings:
        run, judged = read_rated(ratings, column)
        readings[0].matched = "id"
        wanted = sorted(
            {j.system for j in judged if j.text is None and j.system} & {*(systems or ())}
        )
        given = [read_texts((systems or {})[n], registry, f"the outputs of {n}") for n in wanted]
        truth, given = gather(registry, references, scenes, boxes, given, settings, progress)
        if not (truth.ids or run):
            raise UsageError("there is nothing to score against: give references, scenes or boxes")
        for file in truth.parts:
            for reading in file.readings:
                reading.matched = "id" if file.has_ids else "order"
        outputs = dict(zip(wanted, given, strict=True))
        judged, left_out = _with_texts(_with_ids(judged, truth), truth, outputs, readings[0].name)
        if not run and not any(part.has_ids for part in truth.parts):
            judged = [replace(j, id=(j.of_run and j.of_run.position) or j.id) for j in judged]
        items = _items(judged, truth, run)
        judged = [judgement for judgement in judged if judgement.id in items]
        # A run's texts are scored among all its items, since CIDEr weighs words by the whole set.
        held = items.values() if judged[0].of_run else [items[j.id] for j in judged]
        made = run or judged[0].of_run or RunRow()
        usual = made.tokenizer or truth.tokenize, made.lowercase
        scoring = tokenize or usual[0], lowercase or usual[1]
        corpus = make_corpus(held, scoring[0], synonyms, scoring[1])

    asked, kept = listed(metrics), []
    if run and (scoring, synonyms, list(held)) == (usual, None, list(run.items)):
        kept = [m for m in asked or run.defined if isinstance(m, str) and m in run.defined]
    rest = [metric for metric in asked if metric not in kept]
    rows, places = _rows(judged, corpus.items)
    chosen = {} if kept and not rest else choose_metrics(registry, rest or None, corpus)
    scored = evaluate(rows, corpus, chosen, progress=progress)
    people = [rating for judgement in judged for rating in judgement.ratings]
    found, totals = {}, {}
    for name in (*kept, *chosen):
        own = {row.name: row for row in (run if run and name in kept else scored).systems}
        worked = {row.name: own[row.name].item_scores[name] for row in rows}  # anew at each call
        scores = [worked[system][at] for system, at in places]
        if judged[0].of_run:
            scores = as_stored(scores)
        each = [score for score, j in zip(scores, judged, strict=True) for _ in j.ratings]
        found[name], totals[name] = correlations(each, people), own[places[0][0]].scores[name]
    texts = {"the ratings": [judgement.text or "" for judgement in judged]}
    suspected = []
    # Flickr8k-Expert pairs its photos with other photos' captions on purpose.
    if not any(j.reference for j in judged) and not kept:
        suspected += suspicions(texts, [items[j.id].references for j in judged])
    if not judged[0].of_run:
        suspected += typography(texts, corpus, totals)
    return Agreement(
        found,
        signatures={name: total.signature for name, total in totals.items()},
        reasons={name: total.reason for name, total in totals.items() if total.reason},
        texts=len(judged),
        left_out=tuple(left_out),
        failures=(*registry.problems, *scored.failures),
        readings=tuple(readings),
        warnings=(*(warning for reading in readings for warning in reading.warnings), *suspected),
    )


def _items(
    judged: Sequence[Judgement], truth: GroundTruth, run: Comparison | None
) -> dict[str, Item]:
    """By id. What the user's files leave out is taken from the run."""
    if run:
        given = Aligner([item.id for item in run.items]).items(truth)
        olds = {item.id: item for item in run.items}
        return {
            new.id: Item(
                new.id,
                new.references or olds[new.id].references,
                new.scene or olds[new.id].scene,
                olds[new.id].objects if new.objects is None else new.objects,
            )
            for new in given
        }
    ids = list(dict.fromkeys(judgement.id for judgement in judged))
    named = next((part for part in truth.parts if part.has_ids), truth.parts[0])
    if not named.values.keys() >= set(ids):
        what = "has no ids, so its items go to the ratings' ids in the order that those first come"
        if judged[0].of_run and not named.has_ids:
            cause = "has no ids, and these ratings do not say which of its items they are for"
            raise InputError(f"{cause}; give `nlgkit correlate` the run's folder", named.source)
    else:
        what = "has no ids, so the ratings' ids are taken for its items' numbers, from 1"
        what *= not (named.has_ids or (judged[0].of_run and judged[0].of_run.position))
        if judged[0].of_run or not all(part.has_ids for part in truth.parts):
            ids = list(named.values)
    if what and truth.references and not truth.references.has_ids:
        doubt(truth.references.readings[0], what)
    return {item.id: item for item in Aligner(ids).items(truth)}


def _rows(
    judged: Sequence[Judgement], items: Sequence[Item]
) -> tuple[list[SystemRow], list[tuple[str, int]]]:
    """The texts to score, and for each judgement its row's name and its place there."""
    at = {item.id: n for n, item in enumerate(items)}
    places = [
        (j.system or "", at[j.id]) if j.of_run else ("rated", n) for n, j in enumerate(judged)
    ]
    texts = {system: [""] * len(items) for system in dict(places)}
    for (system, n), judgement in zip(places, judged, strict=True):
        texts[system][n] = judgement.text or ""
    return [SystemRow(system, "file", texts=own) for system, own in texts.items()], places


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
    sought = list({id: None for _, id, _ in quoted})
    captions = Aligner(sought).take(truth.references if quoted else None, "captions")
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
