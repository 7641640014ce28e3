"""`Comparison`, the one result: what scoring fills in, a run folder keeps, and a report shows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from nlgkit.errors import Failure, UsageError, unknown
from nlgkit.formats.readings import Reading
from nlgkit.formats.text import PathLike
from nlgkit.plugin.base import Item
from nlgkit.plugin.options import Spec
from nlgkit.progress import Progress, hearing

#: Start and end, in characters, and `exact`, `synonym`, `unsupported` or `contradicted`.
Mark = tuple[int, int, str]

ALPHA = 0.05
PEOPLE, BARE_NAMES = "people", "bare-names"
# The metric to rank by, best choice first: what each field's papers lead with.
CAPTION_HEADLINES = ("cider", "bleu-4", "chrf++")
WEBNLG_HEADLINES = ("bleu-4", "chrf++")
# Nobody has these without asking, so they come next.
MEANING = ("photo-match-ref", "photo-match", "fact-recall", "fact-precision")
# A good text need not beat a list of names on these, so no system is warned of it.
_WON_BY_NAMES = ("coverage", "fact-precision", "distinct-1", "distinct-2")
_SPELLINGS = (
    "BLEU",
    "chrF",
    "METEOR",
    "ROUGE-L",
    "CIDEr",
    "CHAIR",
    "TER",
    "NIST",
    "PARENT",
    "BERTScore",
)


@dataclass(frozen=True)
class Score:
    """A score with its 95% interval, if one was asked for; or None, with the `reason`."""

    score: float | None
    signature: str
    reason: str | None = None
    low: float | None = None
    high: float | None = None

    def record(self) -> dict[str, float | str | None]:
        """As it is written in JSON."""
        return {k: v for k, v in asdict(self).items() if v is not None or k == "score"}

    @property
    def _metric(self) -> str:
        """The metric's own name, whatever its label."""
        return self.signature.partition("|")[0]

    def _is_of(self, *metrics: str) -> bool:
        return self._metric in metrics


@dataclass(frozen=True)
class PairedTest:
    """Whether two rows differ on a metric. `difference` is the first's score less the second's."""

    metric: str
    first: str
    second: str
    difference: float
    p: float
    p_corrected: float

    @property
    def significant(self) -> bool:
        return self.p_corrected < ALPHA


@dataclass(frozen=True)
class Unbeaten:
    """A system that is not shown to be better on a metric than a control which states no fact."""

    system: str
    control: str
    metric: str


@dataclass(frozen=True)
class SystemOrigin:
    """How a generator was entered, so that it can be named again beside later ones. No secrets."""

    #: None for an object from Python.
    spec: Spec | None
    #: Whether its name is the user's own.
    named: bool
    #: The defaults of the options that the spec leaves out.
    defaults: Mapping[str, str] = field(default_factory=dict)
    #: Its planner and its realizer, each with the options that are not at their defaults.
    stages: tuple[Spec, Spec] | None = None
    #: The run's predicates that its phrases file words.
    knows: Sequence[str] = ()


@dataclass(frozen=True)
class MetricNote:
    about: str = ""
    #: Equal in two runs only if the metric's code, files and settings are.
    identity: str | None = None
    #: Whether it is a plain mean, so that its statistics can be read without it.
    is_mean: bool = False


@dataclass(frozen=True)
class Making:
    """What a run keeps so that it can be added to and repeated."""

    #: As in `recipe.toml`, with whole paths. Empty for a run from before there were recipes.
    recipe: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, MetricNote] = field(default_factory=dict)
    #: The ids of the input and its other keys, by which a later file of outputs is matched.
    matching: Mapping[str, Any] = field(default_factory=dict)
    #: The predicates that the user called seen, if any were.
    seen: Sequence[str] | None = None
    #: The user's category for each item that has one, by id.
    categories: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SystemRow:
    """A system, or a control, which has no texts or marks."""

    name: str
    kind: Literal["generator", "file", "control"]
    about: str = ""
    texts: Sequence[str] = ()
    #: Why an item has no text, by the item's id.
    errors: Mapping[str, str] = field(default_factory=dict)
    seconds: float | None = None
    #: The one text that a control gives for every item. People have none.
    constant: str | None = None
    #: For a realizer of plans: the two names, each with the options that set it apart in this run.
    planner: str | None = None
    realizer: str | None = None
    marks: Sequence[Sequence[Mark]] = ()
    scores: Mapping[str, Score] = field(default_factory=dict)
    item_scores: Mapping[str, Sequence[float | None]] = field(default_factory=dict)
    bucket_scores: Mapping[str, Sequence[float | None]] = field(default_factory=dict)
    #: What its generator says of the run, such as the tokens used.
    facts: Mapping[str, int | str] = field(default_factory=dict)
    #: For each item, the facts that `fact-recall` does not find in the text. Empty without it.
    missing: Sequence[Sequence[Sequence[str]]] = ()
    #: As `bucket_scores`, for each of the run's `breakdowns`.
    breakdown_scores: Sequence[Mapping[str, Sequence[float | None]]] = ()
    origin: SystemOrigin | None = None
    #: Why its texts seem to be the wrong ones. Empty if they do not, and None until it is known.
    suspicion: str | None = None
    #: By metric, a row of numbers an item. `evaluate` does not measure again what is here.
    statistics: Mapping[str, NDArray[np.float64]] = field(default_factory=dict, compare=False)

    def rounded(self, metrics: Iterable[str], digits: int) -> list[list[float | None]]:
        """For each item, its scores by these metrics."""
        table = np.array([self.item_scores[metric] for metric in metrics], dtype=np.float64)
        table = table.reshape(-1, len(self.texts)).T.round(digits)
        return list(np.where(np.isnan(table), np.array(None), table).tolist())


@dataclass(frozen=True)
class Buckets:
    """The items, by position, in groups such as `2` or `4+` objects."""

    by: str
    members: Mapping[str, Sequence[int]]
    note: str = ""


class Presenting(Protocol):
    """Shows and saves a comparison. `compare` hands it in, since the report imports this module."""

    def warnings(self, run: Comparison) -> list[str]: ...
    def text(self, run: Comparison) -> str: ...
    def html(self, run: Comparison, remarks: Sequence[str]) -> str: ...
    def table(
        self, run: Comparison, format: str, rows: Iterable[str], columns: Iterable[str]
    ) -> str: ...
    def save(self, run: Comparison, folder: Path, progress: Progress | None) -> Path: ...


@dataclass(eq=False, repr=False)
class Comparison:
    """The result of `compare`. It prints as a table, and shows as one in a notebook."""

    items: Sequence[Item]
    #: The systems, then the controls.
    rows: Sequence[SystemRow]
    #: Each metric, and whether higher is better.
    metrics: Mapping[str, bool]
    buckets: Buckets
    tests: Sequence[PairedTest]
    tokenizer: str
    samples: int
    seed: int
    version: str
    #: Broken plugins, photos that could not be read, and items that a system failed on.
    failures: tuple[Failure, ...] = ()
    #: Sentences on which items were not compared and why, or were matched in a doubtful way.
    left_out: tuple[str, ...] = ()
    #: The caller's own words, shown first.
    note: str | None = None
    #: Where the items came from, in words.
    source: str = ""
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    #: The report's path, once the run is saved.
    report: Path | None = None
    #: How each file was read. Each prints as one line.
    readings: tuple[Reading, ...] = ()
    #: Sentences on texts that seem the wrong ones, or are unfairly written. Among `warnings`.
    suspicions: tuple[str, ...] = ()
    #: Whether texts and references were scored in lower case.
    lowercase: bool = False
    #: The items by predicate, by category and so on. An item may be in several groups.
    breakdowns: Sequence[Buckets] = ()
    #: Sentences on the run folder and on earlier runs: what was dropped, renamed or has changed.
    notices: tuple[str, ...] = ()
    _making: Making = field(default_factory=Making)
    #: Whether the rows and the metrics are in an order that the user chose.
    _is_ordered: bool = False
    _presenter: Presenting | None = None

    @cached_property
    def scores(self) -> dict[str, dict[str, Score]]:
        """By system, then by metric."""
        return {row.name: dict(row.scores) for row in self.systems}

    @cached_property
    def controls(self) -> dict[str, dict[str, Score]]:
        """The same for the control rows. Without references there is only `bare-names`."""
        return {row.name: dict(row.scores) for row in self.control_rows}

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """Sentences on what may be misread, on systems that write alike, and on poor scores."""
        return tuple(self._present.warnings(self))

    def texts(self, system: str) -> dict[str, str]:
        """One system's text for each item's id."""
        texts = self._system(system).texts
        return dict(zip((item.id for item in self.items), texts, strict=True))

    def identical(self, one: str, other: str) -> float:
        """The percentage of the items for which two systems wrote the same text.

        Only spacing may differ. An empty text, as of a failed item, never counts.
        """
        for name in (one, other):
            self._system(name)
        return self.sameness[one][other]

    def test(self, metric: str, one: str, other: str) -> PairedTest | None:
        """The paired test of two rows, named in either order; None where one has no score."""
        if metric not in self.metrics:
            raise UsageError(unknown("metric", metric, self.metrics))
        for name in {one, other}.difference(names := [row.name for row in self.rows]):
            raise UsageError(unknown("system", name, names))
        return self.paired.get((metric, one, other))

    def table(
        self,
        format: Literal["markdown", "latex", "csv"] = "markdown",
        *,
        rows: Iterable[str] = (),
        columns: Iterable[str] = (),
    ) -> str:
        """The leaderboard, or only these systems and metrics, in this order. `*` is a wildcard."""
        return self._present.table(self, format, rows, columns)

    def save(self, folder: PathLike, *, progress: Progress | None = None) -> Path:
        """Write the run folder, and return the path of its report."""
        said: list[str] = []
        with hearing(said.append):
            self.report = self._present.save(self, Path(folder), progress)
        self.notices += tuple(said)
        return self.report

    def __str__(self) -> str:
        return self._presenter.text(self) if self._presenter else object.__repr__(self)

    def __repr__(self) -> str:
        return "\n".join([str(self), *(self._remarks() if self._presenter else ())])

    def _repr_html_(self) -> str:
        return self._present.html(self, self._remarks())

    # The rest serves the tables, the report and the rating page, and is no promise to users.

    @cached_property
    def systems(self) -> tuple[SystemRow, ...]:
        return tuple(row for row in self.rows if row.kind != "control")

    @cached_property
    def control_rows(self) -> tuple[SystemRow, ...]:
        return tuple(row for row in self.rows if row.kind == "control")

    @cached_property
    def paired(self) -> dict[tuple[str, str, str], PairedTest]:
        """The tests, by metric and the two rows in either order."""
        found = {(test.metric, test.first, test.second): test for test in self.tests}
        return found | {(metric, b, a): test for (metric, a, b), test in found.items()}

    @cached_property
    def unbeaten(self) -> tuple[Unbeaten, ...]:
        blind = [row for row in self.control_rows if row.name != PEOPLE]
        # Where less is better, as in hallucination, a text that says nothing always wins.
        metrics = [metric for metric, higher in self.metrics.items() if higher]
        return tuple(
            Unbeaten(system.name, control.name, metric)
            for system, control, metric in product(self.systems, blind, metrics)
            if (own := system.scores[metric].score) is not None
            and (other := control.scores[metric].score) is not None
            and (own <= other or not self._differ(metric, system.name, control.name))
            and not (control.name == BARE_NAMES and control.scores[metric]._is_of(*_WON_BY_NAMES))
        )

    @cached_property
    def sameness(self) -> dict[str, dict[str, float]]:
        """`identical` for every two systems."""
        # Each item's texts are numbered, so that a pair of systems costs one array comparison.
        numbers = np.zeros((len(self.systems), len(self.items)), dtype=np.int32)
        for n, texts in enumerate(zip(*(row.texts for row in self.systems), strict=True)):
            seen = {"": 0}
            numbers[:, n] = [seen.setdefault(" ".join(text.split()), len(seen)) for text in texts]
        names = [row.name for row in self.systems]
        counts = (np.count_nonzero((numbers == own) & (own > 0), axis=1) for own in numbers)
        shares = ((100 * same / len(self.items)).tolist() for same in counts)
        return {a: dict(zip(names, row, strict=True)) for a, row in zip(names, shares, strict=True)}

    @cached_property
    def has_photos(self) -> bool:
        return any(item.scene and item.scene.image for item in self.items)

    @cached_property
    def defined(self) -> tuple[str, ...]:
        """The metrics for which some system has a score."""
        return tuple(metric for metric in self.metrics if self.ranking(metric))

    @cached_property
    def headline(self) -> str | None:
        """The metric that orders the leaderboard."""
        if self._is_ordered:
            return next(iter(self.defined), None)
        usual = WEBNLG_HEADLINES if self.tokenizer in ("13a", "split") else CAPTION_HEADLINES
        return next((m for m in (*usual, *MEANING, *self.defined) if m in self.defined), None)

    def ranking(self, metric: str) -> list[SystemRow]:
        """The systems that have a score, best first."""
        return self._rankings[metric]

    @cached_property
    def _rankings(self) -> dict[str, list[SystemRow]]:
        return {metric: self._ranked(metric) for metric in self.metrics}

    def _differ(self, metric: str, one: str, other: str) -> bool:
        """Without a test, the scores alone decide."""
        test = self.paired.get((metric, one, other))
        return test is None or test.significant

    def _ranked(self, metric: str) -> list[SystemRow]:
        scored = [(row, row.scores[metric].score) for row in self.systems]
        sign = -1 if self.metrics[metric] else 1
        known = [(sign * score, row) for row, score in scored if score is not None]
        return [row for _, row in sorted(known, key=lambda pair: pair[0])]

    def standings(self) -> list[SystemRow]:
        """Every system, best first by the headline metric."""
        ranked = self.ranking(self.headline) if self.headline and not self._is_ordered else []
        names = {row.name for row in ranked}
        return ranked + [row for row in self.systems if row.name not in names]

    @property
    def _present(self) -> Presenting:
        assert self._presenter, "only what `compare` or `open_run` returns can show or save itself"
        return self._presenter

    def _system(self, name: str) -> SystemRow:
        rows = {row.name: row for row in self.systems}
        if name not in rows:
            raise UsageError(unknown("system", name, rows))
        return rows[name]

    def _remarks(self) -> list[str]:
        failed = [f"{len(self.failures):,} failed, first: {f.message}" for f in self.failures[:1]]
        return [*failed, *self.notices, *self.left_out, *self.warnings]


def as_stored(scores: Iterable[float | None]) -> list[float | None]:
    """Items' scores to the digits that a run folder keeps."""
    return [score and float(f"{score:.7g}") for score in scores]


def title(metric: str) -> str:
    """A metric's name with the capitals that papers give it."""
    for spelling in _SPELLINGS:
        if re.match(rf"{spelling.lower()}\b", metric):
            return spelling + metric[len(spelling) :]
    return metric
