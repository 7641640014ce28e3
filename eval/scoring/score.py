"""The function `score`: one system's outputs against references, scenes or true boxes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from nlgkit.errors import Failure, InputError, UsageError, unknown
from nlgkit.eval.comparison import Comparison, PairedTest, Score, SystemRow
from nlgkit.eval.inputs.aligning import Aligner, gather, make_corpus
from nlgkit.eval.inputs.reading import Boxes, Outputs, References, read_texts
from nlgkit.eval.inputs.suspicions import suspicions
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.eval.inputs.typography import typography
from nlgkit.eval.scoring.controls import make_controls
from nlgkit.eval.scoring.evaluate import MetricLike, check_sampling, choose_metrics, evaluate
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.formats.readings import Reading, together
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress

OUTPUTS, BASELINE = "outputs", "baseline"
DEFAULT_SAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Scores(Mapping[str, Score]):
    """Each metric's `Score`, by the metric's name."""

    #: The items that were scored, in the order of the outputs.
    ids: tuple[str, ...] = field(repr=False)
    #: How many more items had references, scenes or boxes, but no output.
    unscored: int
    #: The plugins and metrics that failed, while the others went on.
    failures: tuple[Failure, ...]
    _run: Comparison = field(repr=False)
    #: How each file was read. Each prints as one line.
    readings: tuple[Reading, ...] = ()
    #: Sentences on what was left unused, and on texts that seem to be the wrong ones.
    warnings: tuple[str, ...] = ()

    def __getitem__(self, metric: str) -> Score:
        return self._run.rows[0].scores[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._run.metrics)

    def __len__(self) -> int:
        return len(self._run.metrics)

    def __repr__(self) -> str:
        shown = {name: s.score and round(s.score, 2) for name, s in self.items()}
        return f"Scores({shown})"

    @property
    def others(self) -> dict[str, Mapping[str, Score]]:
        """The scores of the baseline and of the controls, where they were asked for."""
        return {row.name: row.scores for row in self._run.rows[1:]}

    def by_item(self, metric: str) -> dict[str, float | None]:
        """Each item's own score, by id."""
        if metric not in self:
            raise UsageError(unknown("metric", metric, self))
        return dict(zip(self.ids, self._run.rows[0].item_scores[metric], strict=True))

    def test(self, metric: str, other: str = BASELINE) -> PairedTest | None:
        """The paired test against the baseline or a control, if there is one."""
        return self._run.paired.get((metric, OUTPUTS, other))


def score(
    outputs: Outputs,
    references: References | None = None,
    *,
    metrics: MetricLike | Iterable[MetricLike] | None = None,
    scenes: Input | None = None,
    boxes: Boxes | None = None,
    tokenize: TokenizerName | None = None,
    lowercase: bool = False,
    synonyms: SynonymSource = None,
    baseline: Outputs | None = None,
    controls: bool = False,
    samples: int | None = None,
    seed: int = 0,
    plugins: Iterable[PathLike] = (),
    progress: Progress | None = None,
    settings: Settings | None = None,
) -> Scores:
    """Score `outputs`: a file, a list of texts, or a dict from ids to texts.

    `references` is one or more files, a list with each item's texts, or a dict from ids to texts.
    Either may be a DataFrame or a Dataset, and `Fields` names the columns of any of them.
    With `samples`, each score has a bootstrap interval. With a `baseline`, another system's
    outputs, each metric has a paired test too, by default on 1,000 samples.
    """
    if samples is None:
        samples = 0 if baseline is None else DEFAULT_SAMPLES
    check_sampling(samples, seed)
    registry = Registry(plugins, settings, progress)
    with together() as readings:
        given = [read_texts(outputs, registry)]
        given += [] if baseline is None else [read_texts(baseline, registry, "the baseline")]
        truth, given = gather(registry, references, scenes, boxes, given, settings, progress)
        if controls and truth.references is None and truth.scenes is None:
            raise UsageError("the control rows are made from references or scenes; give some")
        ours = truth.with_ids(given[0])
        aligner = Aligner(list(ours.values), ours.has_ids)
        items = aligner.items(truth)
        if not items:
            raise InputError(f"no item is left to score. {' '.join(aligner.said)}")
        texts = [ours.values, *(aligner.take(truth.with_ids(b), "output") for b in given[1:])]
        corpus = make_corpus(items, tokenize or truth.tokenize, synonyms, lowercase)
    rows = [
        SystemRow(name, "file", texts=[theirs[item.id] for item in items])
        for name, theirs in zip((OUTPUTS, BASELINE), texts, strict=False)
    ]
    chosen = choose_metrics(registry, metrics, corpus)
    if not chosen:
        raise UsageError("there is nothing to score against: give references, scenes or boxes")
    added = make_controls(registry, corpus, seed) if controls else []
    run = evaluate(
        rows, corpus, chosen, controls=added, samples=samples, seed=seed, progress=progress
    )
    ids = tuple(item.id for item in items)
    warnings = [*(w for reading in readings for w in reading.warnings), *aligner.said]
    written = {f"the {row.name}": row.texts for row in rows}
    warnings += suspicions(written, [item.references for item in items])
    warnings += typography(written, corpus, run.rows[0].scores)
    unscored = max(0, len(truth.ids) - len(ours.values))
    failures = (*registry.problems, *run.failures)
    return Scores(ids, unscored, failures, run, tuple(readings), tuple(warnings))
