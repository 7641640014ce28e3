"""The function `diff`: how each system's scores and texts differ between two runs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from nlgkit.english import join
from nlgkit.errors import PLUGIN_FAULTS, InputError, UsageError, explain, unknown
from nlgkit.eval.comparison import ALPHA, Comparison, SystemRow
from nlgkit.eval.inputs.aligning import make_corpus
from nlgkit.eval.report.display import facts
from nlgkit.eval.runs import provenance
from nlgkit.eval.runs.adding import recipe_of_run
from nlgkit.eval.runs.experiment import SAMPLES, listed
from nlgkit.eval.runs.recipe import experiment_of
from nlgkit.eval.runs.record import read_run
from nlgkit.eval.scoring.evaluate import check_sampling
from nlgkit.eval.scoring.measuring import Measured, measure, sampled_scores, signature
from nlgkit.eval.scoring.significance import Sampled, drawing_order, paired_tests
from nlgkit.formats.ids import is_count, some
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.plugin.base import Corpus, Item, Metric
from nlgkit.plugin.options import parse_spec
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress

_Pair = tuple[SystemRow, SystemRow]


@dataclass(frozen=True)
class ScoreChange:
    """One system on one metric. `p_corrected` allows for all the scores that changed."""

    system: str
    metric: str
    old: float
    new: float
    higher_is_better: bool
    p: float = 1.0
    p_corrected: float = 1.0

    @property
    def significant(self) -> bool:
        return self.p_corrected < ALPHA

    @property
    def is_loss(self) -> bool:
        """Whether it is significantly worse."""
        return self.significant and (self.new < self.old) == self.higher_is_better


@dataclass(frozen=True)
class TextChange:
    """`gain` is in the item's score by the first metric; below 0 is worse."""

    system: str
    id: str
    old: str
    new: str
    gain: float | None


@dataclass(frozen=True)
class RunDifference:
    #: How many items were compared.
    items: int
    scores: Sequence[ScoreChange]
    #: For each system, the greatest losses first.
    texts: Sequence[TextChange]
    #: Sentences on what was not compared, and on the inputs, models and plugins that changed.
    notices: tuple[str, ...]
    #: The systems that failed in the new run, and the metrics that could not be worked out.
    unchecked: tuple[str, ...] = ()
    #: False where there are too few items for any loss to be significant.
    can_tell: bool = True

    @property
    def losses(self) -> list[ScoreChange]:
        return [change for change in self.scores if change.is_loss]


def diff(
    old: PathLike,
    new: PathLike,
    *,
    metrics: str | Iterable[str] = (),
    samples: int = SAMPLES,
    seed: int = 0,
    plugins: Iterable[PathLike] = (),
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> RunDifference:
    """Set each system of the `new` run against itself in the `old`, on the items that they share.

    Where the runs were not scored alike, both are scored again as the new one was.
    """
    check_sampling(samples, seed)
    if samples < 1 / ALPHA:
        raise UsageError("a paired test needs at least 20 samples; the usual number is 1,000")
    before, after = (read_run(Path(folder), statistics=True) for folder in (old, new))
    records = (run._making.recipe.get("record", {}) for run in (before, after))
    notices = provenance.changes(next(records), next(records), whole=False)
    pairs = _same_systems(before, after, notices)
    places = _same_items(before, after, notices)
    labels = _same_metrics(before, after, listed(metrics), notices)
    scorer = _Scorer(before, after, places, Registry(plugins, settings, progress))
    named = sorted(pairs, key=lambda pair: pair[1].name)
    order = drawing_order(
        [after.items[at] for at in places[1]],
        *(scorer.texts(pair[side], side) for pair in named for side in (0, 1)),
    )

    paired = {pair[0].name for pair in pairs}
    lost = [row.name for row in before.systems if row.name not in paired]
    unchecked = lost if any(f.id not in scorer.ids for f in after.failures) else []
    sampled: dict[str, Sampled] = {}
    scores: list[ScoreChange] = []
    gains: dict[str, list[float | None]] = {}
    for done, label in enumerate(labels, 1):
        try:
            measured = scorer.measured(label, pairs)
            totals = [[own.total() for own in both] for both in measured]
        except PLUGIN_FAULTS as error:
            if metrics:
                raise UsageError(f"{label} cannot be compared: {explain(error)}") from error
            advice = " If it is a plugin's, give that file with --plugin."
            notices.append(f"{label} is not compared: {explain(error)}{advice}")
            unchecked.append(label)
            continue
        higher = after.metrics[label]
        for (_, row), both, (was, now) in zip(pairs, measured, totals, strict=True):
            if row.name not in gains:
                gains[row.name] = _gains(both[0], both[1], higher)
            taken = [own.taken(order) for own in both]
            if (taken[0].rows != taken[1].rows).any():
                drawn = sampled_scores(taken, samples, seed)
                for side, own, total, each in zip("ab", taken, (was, now), drawn, strict=True):
                    sampled[f"{side}{len(scores)}"] = Sampled(own.rows, total, each)
            scores.append(ScoreChange(row.name, label, was, now, higher))
        if progress:
            progress("Comparing", done, len(labels))
    if labels and not scores:
        raise InputError(f"no metric can be compared. {' '.join(notices)}")
    if scorer.rescored:
        notices.append(
            f"So that they can be compared, both runs were scored again by {join(scorer.rescored)}."
        )
    # One family, so that an unchanged realizer fails a check 5% of the time at most.
    for test in paired_tests("", sampled, ((f"a{n}", f"b{n}") for n in range(len(scores)))):
        at = int(test.first[1:])
        scores[at] = replace(scores[at], p=test.p, p_corrected=test.p_corrected)
    texts = [change for pair in pairs for change in _changed(pair, scorer, gains.get(pair[1].name))]
    # As in `paired_tests`, no p is below that of as many tosses of a coin as there are items.
    can_tell = len(sampled) / 2 * 2.0 ** (1 - len(places[0])) < ALPHA
    return RunDifference(len(places[0]), scores, texts, tuple(notices), tuple(unchecked), can_tell)


class _Scorer:
    """Each side's statistics: those that the runs kept, where they can be set side by side."""

    def __init__(
        self,
        before: Comparison,
        after: Comparison,
        places: tuple[list[int], list[int]],
        registry: Registry,
    ) -> None:
        self._runs, self._places, self._registry = (before, after), places, registry
        self._recipe = recipe_of_run(after)
        self._corpora: dict[int, Corpus] = {}
        self.ids = [after.items[at].id for at in places[1]]
        self.rescored: list[str] = []

    def texts(self, row: SystemRow, side: int) -> list[str]:
        return [row.texts[at] for at in self._places[side]]

    def measured(self, label: str, pairs: Sequence[_Pair]) -> list[list[Measured]]:
        notes = [run._making.metrics.get(label) for run in self._runs]
        alike = notes[0] and notes[1] and notes[0].identity and notes[0] == notes[1]
        # CIDEr weighs words by the whole set, so a part of the items must be measured anew.
        whole = all(len(run.items) == len(self.ids) for run in self._runs)
        if alike and whole and all(label in row.statistics for pair in pairs for row in pair):
            metric = Metric() if notes[1] and notes[1].is_mean else self._start(label)
            return [
                [
                    Measured(metric, row.statistics[label][at])
                    for row, at in zip(pair, self._places, strict=True)
                ]
                for pair in pairs
            ]
        metric = self._start(label)
        found = [
            [measure(metric, self.texts(row, n), self._corpus(n)) for n, row in enumerate(pair)]
            for pair in pairs
        ]
        now = signature(metric, self._corpus(1))
        signed = {(own := run.rows[0].scores.get(label)) and own.signature for run in self._runs}
        self.rescored += [label] * (signed != {now} or not whole)
        return found

    def _start(self, label: str) -> Metric:
        named = (spec for spec in self._recipe["metrics"] if parse_spec(spec).label == label)
        [spec] = experiment_of({"metrics": [next(named, label)]}).metrics
        return self._registry.metric(spec)[1]

    def _corpus(self, side: int) -> Corpus:
        """Each side keeps its scenes, since two front ends see one photo differently."""
        if side not in self._corpora:
            if "synonyms" in self._recipe.get("kept", {}).get("data", ()):
                raise UsageError("the new run does not keep its synonyms")
            items, after = self._runs[side].items, self._runs[1]
            self._corpora[side] = make_corpus(
                (
                    replace(after.items[theirs], scene=items[ours].scene)
                    for ours, theirs in zip(self._places[side], self._places[1], strict=True)
                ),
                *(after.tokenizer, self._recipe.get("synonyms"), after.lowercase),
            )
        return self._corpora[side]


def _same_systems(before: Comparison, after: Comparison, notices: list[str]) -> list[_Pair]:
    """By spec, since a label grows with a sweep; by name; or the only one of each run."""

    def by_spec(one: SystemRow, other: SystemRow) -> bool:
        specs = [row.origin and row.origin.spec for row in (one, other)]
        return specs[0] is not None and specs[0] == specs[1]

    def is_named(row: SystemRow) -> bool:
        return not row.origin or row.origin.named

    old, partners = {row.name: row for row in before.systems}, {}
    ways: tuple[Callable[[SystemRow, SystemRow], bool], ...] = (
        lambda a, b: a.name == b.name and (is_named(a) or is_named(b) or by_spec(a, b)),
        by_spec,
        lambda a, b: a.name == b.name or len(before.systems) == len(after.systems) == 1,
    )
    for is_same, row in product(ways, after.systems):
        if row.name not in partners and (same := [o for o in old.values() if is_same(o, row)]):
            partners[row.name] = old.pop(same[0].name)
            if same[0].name != row.name:
                notices.append(f"{row.name} is set against the old run's {same[0].name}.")
    new = [row.name for row in after.systems if row.name not in partners]
    if not partners:
        raise InputError(f"the runs share no system: the old has {some(old)}, the new {some(new)}")
    for which, names in (("old", list(old)), ("new", new)):
        notices += [f"Only in the {which} run: {some(names)}."] * bool(names)
    return [(partners[row.name], row) for row in after.systems if row.name in partners]


def _same_items(
    before: Comparison, after: Comparison, notices: list[str]
) -> tuple[list[int], list[int]]:
    """The places, in each run, of the items that have one input and the same references.

    They must have one id too, unless the ids only number the rows.
    """
    old = {item.id: at for at, item in enumerate(before.items)}
    shared = [(old[item.id], at) for at, item in enumerate(after.items) if item.id in old]
    same = [(a, b) for a, b in shared if _task(before.items[a]) == _task(after.items[b])]
    if all(is_count([item.id for item in run.items]) for run in (before, after)):
        free, matched = defaultdict(list), {b for _, b in same}
        for at in sorted({*old.values()} - {a for a, _ in same}):
            free[_task(before.items[at])].append(at)
        for at, item in enumerate(after.items):
            if at not in matched and (own := free[_task(item)]):
                same.append((own.pop(0), at))
        shared = same
    for count, what in (
        (len(before.items) - len(shared), "only in the old run"),
        (len(after.items) - len(shared), "only in the new run"),
        (len(shared) - len(same), "with other facts or references in the new run"),
    ):
        notices += [f"Not compared: {count:,} item{'s' * (count > 1)} {what}."] * bool(count)
    if not same:
        raise InputError(f"the runs share no item. {' '.join(notices)}")
    return [a for a, _ in same], [b for _, b in same]


def _task(item: Item) -> str:
    scene = item.scene
    given = scene and (Path(scene.image).name if scene.image else sorted(facts(scene)))
    return repr((given, sorted(item.references)))


def _same_metrics(
    before: Comparison, after: Comparison, asked: Sequence[str], notices: list[str]
) -> list[str]:
    for label in (label for label in asked if label not in after.metrics):
        raise UsageError(f"in the new run, {unknown('metric', label, after.metrics)}")
    if asked:
        return list(dict.fromkeys(asked))
    if alone := sorted({*before.defined} ^ {*after.defined}):
        notices.append(f"Not compared, since only one run has them: {join(alone)}.")
    shared = [label for label in after.defined if label in before.defined]
    if not shared:
        raise InputError("the runs share no metric; name one of the new run's with -m")
    return sorted(shared, key=lambda label: label != after.headline)


def _gains(old: Measured, new: Measured, higher: bool) -> list[float | None]:
    both = zip(old.each(), new.each(), strict=True)
    return [None if a is None or b is None else (b - a if higher else a - b) for a, b in both]


def _changed(
    pair: _Pair, scorer: _Scorer, gains: Sequence[float | None] | None
) -> list[TextChange]:
    texts = zip(scorer.ids, scorer.texts(pair[0], 0), scorer.texts(pair[1], 1), strict=True)
    found = [
        TextChange(pair[1].name, id, was, now, gains[n] if gains else None)
        for n, (id, was, now) in enumerate(texts)
        if was != now
    ]
    return sorted(found, key=lambda change: change.gain or 0)
