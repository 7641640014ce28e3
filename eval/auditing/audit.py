"""The function `audit`: how often each metric notices each kind of error in a user's texts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from random import Random

from nlgkit.errors import Failure, InputError, UsageError
from nlgkit.eval.auditing.planting import ERRORS, HARMLESS, Plot, values_by_predicate
from nlgkit.eval.comparison import Comparison, SystemRow, title
from nlgkit.eval.inputs.aligning import common_items, gather, make_corpus
from nlgkit.eval.inputs.reading import Boxes, References
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.eval.report.cells import Cell, Line, ResultTable, number
from nlgkit.eval.report.export import to_text
from nlgkit.eval.scoring.evaluate import MetricLike, check_sampling, choose_metrics, evaluate
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.formats.readings import Reading, together
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input
from nlgkit.plugin.base import Item
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress
from nlgkit.scene import Scene

ITEMS = 200
TRUE, ALL_ERRORS, ALL_HARMLESS = "true", "errors", "harmless"
# One looks for what is left out, and the other for what is added, so they are read together too.
PAIRS = (("coverage", "hallucination"), ("fact-recall", "fact-precision"))
# A smaller difference is rounding, as between two batches of a network.
_NOISE = 1e-4


@dataclass(frozen=True)
class Trial:
    """One changed text. `scores` holds, by metric, the true text's score and this one's."""

    id: str
    kind: str
    true: str
    changed: str
    scores: Mapping[str, tuple[float, float]]

    @property
    def is_error(self) -> bool:
        return self.kind in ERRORS


@dataclass(frozen=True, repr=False)
class Audit:
    """The result of `audit`. It prints as a table."""

    #: By metric and kind of change: the percentage that score worse than the true text, or None.
    noticed: Mapping[str, Mapping[str, float | None]]
    #: How many texts of each kind were made.
    counts: Mapping[str, int]
    trials: Sequence[Trial]
    signatures: Mapping[str, str]
    #: Why a metric has no scores.
    reasons: Mapping[str, str]
    failures: tuple[Failure, ...] = ()
    readings: tuple[Reading, ...] = ()
    warnings: tuple[str, ...] = field(default=())

    def __repr__(self) -> str:
        return "\n\n".join(to_text(table, 120) for table in _tables(self))


def audit(
    source: Input | None = None,
    *,
    references: References | None = None,
    metrics: MetricLike | Iterable[MetricLike] | None = None,
    boxes: Boxes | None = None,
    synonyms: SynonymSource = None,
    tokenize: TokenizerName | None = None,
    lowercase: bool = False,
    items: int = ITEMS,
    seed: int = 0,
    plugins: Iterable[PathLike] = (),
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Change one reference of each of up to `items` items, and score it beside the true one.

    Both are scored against the item's other references, and against its scene in `source`.
    """
    check_sampling(0, seed)
    if items < 1:
        raise UsageError(f"the number of items must be 1 or more, not {items}")
    if source is None and references is None:
        raise UsageError("give triples or photos with their references, or references alone")
    registry = Registry(plugins, settings, progress)
    with together() as readings:
        truth, _ = gather(registry, references, source, boxes, (), settings, progress)
        if truth.references is None:
            cause = "holds no references to plant errors in; give them with --refs"
            raise InputError(cause, truth.paths[0] if truth.paths else None)
        every, _, left_out = common_items(truth, {})
    if not (usable := sorted((item for item in every if item.references), key=lambda i: i.id)):
        raise InputError("no item has a reference to plant errors in")
    drawn = Random(seed).sample(usable, min(items, len(usable)))
    texts, held = zip(*(_held_out(item, seed) for item in drawn), strict=True)
    corpus = make_corpus(held, tokenize or truth.tokenize, synonyms, lowercase)
    changed = _changed(texts, held, every, seed)
    rows = [SystemRow(kind, "file", texts=own) for kind, own in {TRUE: texts, **changed}.items()]
    run = evaluate(rows, corpus, choose_metrics(registry, metrics, corpus), progress=progress)
    trials, totals = _trials(run), run.rows[0].scores
    warnings = [*(warning for reading in readings for warning in reading.warnings), *left_out]
    if lone := sum(len(set(item.references)) == 1 for item in drawn):
        warnings.append(
            f"{lone:,} of {len(drawn):,} items have one reference, so the true text is scored "
            "against itself. A metric that uses references then notices any change at all."
        )
    return Audit(
        {" + ".join(group): _rates(trials, group, run) for group in _groups(run)},
        {kind: sum(kind in _kinds(trial) for trial in trials) for kind in _COLUMNS},
        trials,
        signatures={label: total.signature for label, total in totals.items()},
        reasons={label: total.reason for label, total in totals.items() if total.reason},
        failures=(*registry.problems, *run.failures),
        readings=tuple(readings),
        warnings=tuple(warnings),
    )


_COLUMNS = (*ERRORS, ALL_ERRORS, *HARMLESS, ALL_HARMLESS)


def _held_out(item: Item, seed: int) -> tuple[str, Item]:
    text = Random(f"{seed} {item.id}").choice(item.references)
    others = tuple(other for other in item.references if other != text)
    return text, replace(item, references=others or (text,))


def _changed(
    texts: Sequence[str], items: Sequence[Item], every: Sequence[Item], seed: int
) -> dict[str, list[str]]:
    """For each kind, a text an item: the true one, where the change has no place."""
    values = values_by_predicate(item.scene for item in every if item.scene)
    found: dict[str, list[str]] = {kind: [] for kind in ERRORS | HARMLESS}
    for text, item in zip(texts, items, strict=True):
        plot = Plot(text, item.scene or Scene(item.id), values, Random(f"{item.id} {seed}"))
        for kind, change in (ERRORS | HARMLESS).items():
            new = change(plot)
            found[kind].append(new if new and new.split() != text.split() else text)
    return found


def _trials(run: Comparison) -> list[Trial]:
    true, *others = run.rows
    usual, trials = dict(true.item_scores), []
    for row in others:
        own = dict(row.item_scores)
        for n, (item, text) in enumerate(zip(run.items, row.texts, strict=True)):
            if text != true.texts[n]:
                pairs = ((metric, usual[metric][n], own[metric][n]) for metric in run.metrics)
                scores = {m: (a, b) for m, a, b in pairs if a is not None and b is not None}
                trials.append(Trial(item.id, row.name, true.texts[n], text, scores))
    return trials


def _groups(run: Comparison) -> list[tuple[str, ...]]:
    """Each metric alone, and after the second of a pair, the two together."""
    pairs = {pair[1]: pair for pair in PAIRS if set(pair) <= set(run.defined)}
    each = ([(m,), pairs[m]] if m in pairs else [(m,)] for m in run.metrics)
    return list(chain.from_iterable(each))


def _kinds(trial: Trial) -> tuple[str, str]:
    return trial.kind, ALL_ERRORS if trial.is_error else ALL_HARMLESS


def _rates(
    trials: Sequence[Trial], group: Sequence[str], run: Comparison
) -> dict[str, float | None]:
    worse: dict[str, list[bool]] = {kind: [] for kind in _COLUMNS}
    for trial in trials:
        if all(metric in trial.scores for metric in group):
            pairs = ((*trial.scores[metric], run.metrics[metric]) for metric in group)
            loss = sum(true - own if higher else own - true for true, own, higher in pairs)
            for kind in _kinds(trial):
                worse[kind].append(loss > _NOISE)
    return {kind: 100 * sum(own) / len(own) if own else None for kind, own in worse.items()}


def _tables(found: Audit) -> list[ResultTable]:
    def table(kinds: Sequence[str], heading: str, caption: str) -> ResultTable:
        lines = [
            Line([Cell(title(label)), *(number(rates[kind], ".0f") for kind in kinds)])
            for label, rates in found.noticed.items()
        ]
        counts = (number(found.counts[kind], ",d") for kind in kinds)
        lines.append(Line([Cell("Texts"), *counts], control=True))
        header = ["Metric", *(kind.capitalize() for kind in kinds[:-1]), "All"]
        return ResultTable("audit", heading, header, lines, caption)

    errors = (
        "Roles: two names swapped. Negation: a not added or removed. Predicate, value, colour: a "
        "wrong one. Dropped: a fact left out. Invented: a clause added. Shuffled: the words."
    )
    harmless = (
        "Synonym: of one word. Spelling: of a number or a date. Order: of two sentences. A metric "
        "that reacts to any change notices about half of both tables by chance."
    )
    return [
        table((*ERRORS, ALL_ERRORS), "Planted errors that score worse, %: more is better", errors),
        table(
            (*HARMLESS, ALL_HARMLESS),
            "Harmless changes that score worse, %: less is better",
            harmless,
        ),
    ]
