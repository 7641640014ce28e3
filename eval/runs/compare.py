"""The function `compare`: read, match, generate, score, save."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from nlgkit.errors import PLUGIN_FAULTS, Failure, PluginError, UsageError
from nlgkit.eval.comparison import Comparison, Making, MetricNote, SystemRow, as_stored
from nlgkit.eval.faults import FaultFinder
from nlgkit.eval.inputs.aligning import make_corpus
from nlgkit.eval.inputs.reading import Boxes, Outputs, References
from nlgkit.eval.inputs.suspicions import as_warnings, suspicion
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.eval.inputs.typography import typography
from nlgkit.eval.report.marks import marks
from nlgkit.eval.report.page import GALLERY_ITEMS, REPORT
from nlgkit.eval.runs import adding, gathering, provenance
from nlgkit.eval.runs.entrants import check_names, generate, start_generators, summary_of
from nlgkit.eval.runs.experiment import Entrant, Experiment, Generators, entrants, lasting, listed
from nlgkit.eval.runs.folder import check_folder, holding, require_run, tell_dropped, write_run
from nlgkit.eval.runs.presenter import Presenter
from nlgkit.eval.runs.recipe import recipe_of
from nlgkit.eval.runs.record import read_run
from nlgkit.eval.scoring.breakdowns import breakdowns, by_size
from nlgkit.eval.scoring.controls import make_controls
from nlgkit.eval.scoring.evaluate import (
    DEFAULTS,
    MetricLike,
    check_sampling,
    choose_metrics,
    evaluate,
)
from nlgkit.eval.scoring.measuring import signature
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.formats.readings import together
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input
from nlgkit.plugin.base import Corpus, Metric, SetMetric
from nlgkit.plugin.calling import staying
from nlgkit.plugin.options import parse_spec
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress, hearing, notify


def compare(
    source: Input | None = None,
    *,
    references: References | None = None,
    generators: Generators | None = None,
    grid: str | Iterable[str] = (),
    systems: Mapping[str, Outputs] | None = None,
    metrics: MetricLike | Iterable[MetricLike] | None = None,
    boxes: Boxes | None = None,
    synonyms: SynonymSource = None,
    seen: Input | None = None,
    categories: Outputs | None = None,
    tokenize: TokenizerName | None = None,
    lowercase: bool = False,
    samples: int = 1000,
    seed: int = 0,
    note: str | None = None,
    output: PathLike | None = None,
    add: bool = False,
    plugins: Iterable[PathLike] = (),
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run `generators` on `source`, and score them and other `systems` on the same items.

    A generator is a spec such as `"glue:max_words=2"`, a `Generator`, or a function from a scene
    to a text; by default all installed ones compete. A `grid` such as `"glue:max_words=1|2|3"`
    enters every combination. With `output`, the run folder is written; with `add`, the run that is
    there gains these systems and metrics, and no `source` is needed.
    A plugin's fault raises nothing: it is among the result's `failures`.
    """
    if not isinstance(systems := systems or {}, Mapping):
        raise UsageError("systems must be a dict from each system's name to its outputs")
    asked = Experiment(
        source=lasting(source),
        references=lasting(references),
        generators=entrants(generators, listed(grid)),
        systems=systems,
        metrics=listed(metrics),
        boxes=boxes,
        synonyms=lasting(synonyms),
        seen=lasting(seen),
        categories=categories,
        tokenize=tokenize,
        lowercase=lowercase,
        samples=samples,
        seed=seed,
        note=note,
        plugins=listed(plugins),
        settings=settings or Settings(),
    )
    if output is None:
        if add:
            raise UsageError("add needs the run's folder, as output")
        return conduct(asked, None, progress)
    return conduct(asked, Path(output), progress, add=add)


def conduct(
    asked: Experiment,
    folder: Path | None,
    progress: Progress | None,
    *,
    add: bool = False,
    expected: provenance.Record | None = None,
) -> Comparison:
    """Whatever differs from the `expected` record of an earlier run is told."""
    # Everything that can be refused is tried before the first photo is parsed.
    check_sampling(asked.samples, asked.seed)
    if asked.source is None and not add and (asked.generators or not asked.systems):
        raise UsageError("give photos or triples to generate from, or systems' outputs alone")
    notices: list[str] = []
    with hearing(notices.append), ExitStack() as held:
        if folder:
            if add:
                require_run(folder)
            check_folder(folder, asked.files())
            held.enter_context(holding(folder, wait=add))
        earlier = read_run(folder, statistics=True) if folder and add else None
        with staying():
            run = _run(asked, earlier, folder, expected or {}, progress)
        if folder:
            assert isinstance(run._presenter, Presenter)
            check_folder(folder, run._presenter.inputs)
            write_run(run, folder, progress)
    return replace(run, notices=tuple(notices), report=folder and folder / REPORT)


def _run(
    asked: Experiment,
    earlier: Comparison | None,
    folder: Path | None,
    expected: provenance.Record,
    progress: Progress | None,
) -> Comparison:
    if earlier:
        if asked.generators and not earlier.items[0].scene:
            raise UsageError("this run has no photos or triples for a generator to work from")
        asked = adding.under_settings_of(earlier, asked)
    registry, is_named = Registry(asked.plugins, asked.settings, progress), True
    if asked.generators is None:
        names = [] if asked.source is None else registry.default_generators()
        asked, is_named = replace(asked, generators=[Entrant(None, name) for name in names]), False
    old = earlier.systems if earlier else ()
    kept, started, failures = start_generators(registry, asked.generators or (), old, is_named)
    names = [row.name for row in (*kept, *(row for row, _ in started))]
    check_names([*names, *(name for name in asked.systems if not earlier or name not in names)])
    if not names and not asked.systems:
        raise PluginError(failures[0].message) if failures else UsageError("no system was named")
    if earlier:
        adding.tell_renamed(earlier, kept)
    elif folder:
        tell_dropped(folder, [*names, *asked.systems])
    recipe = _recipe(asked, registry, earlier, expected)

    with together() as readings:
        nothing = make_corpus([], asked.tokenize or "caption", asked.synonyms)
        choose_metrics(registry, asked.metrics, nothing)
        if earlier:
            found = gathering.from_run(earlier, asked, registry, progress)
        else:
            found = gathering.from_files(asked, registry, progress)
        corpus = make_corpus(found.items, found.tokenize, asked.synonyms, asked.lowercase)
        seen = gathering.seen_predicates(asked, registry, corpus.items)
    files = adding.new_files(kept, found.rows)
    chosen = choose_metrics(registry, asked.metrics, corpus)
    notes = {label: _note(label, metric, corpus, asked) for label, metric in chosen.items()}
    reused = adding.reusable(earlier, notes) if earlier else set()

    rows = [_keeping(row, reused) for row in kept]
    scenes = [item.scene for item in corpus.items if item.scene]
    for empty, generator in started:
        row, failed = generate(empty, generator, scenes, progress)
        rows.append(row)
        failures += failed
    rows = [
        _suspected(row, corpus) for row in sorted([*rows, *files], key=lambda r: r.kind == "file")
    ]

    seen = earlier._making.seen if earlier and seen is None else seen
    known = {predicate for row in rows if row.origin for predicate in row.origin.knows}
    if earlier and reused:
        controls = [_keeping(row, reused) for row in earlier.control_rows]
        controls = [row for row in controls if all(row.name != other.name for other in rows)]
    else:
        controls = make_controls(registry, corpus, asked.seed, rows)
    run = evaluate(
        rows,
        corpus,
        chosen,
        controls=controls,
        buckets=by_size(corpus.items),
        breakdowns=breakdowns(
            corpus.items, found.categories, (known or None) if seen is None else seen
        ),
        samples=asked.samples,
        seed=asked.seed,
        progress=progress,
    )
    if earlier:
        adding.check_rescored(earlier, run, reused)
    after = provenance.record_after(run)
    for sentence in provenance.changes(expected, after):
        notify(sentence)
    recipe = _completed(recipe, run, asked, after)
    written = {row.name: row.texts for row in rows}
    before = adding.lasting_failures(earlier, run) if earlier else ()
    return replace(
        run,
        rows=list(_in_full(run, rows, corpus, chosen, reused, progress)),
        failures=_once([*before, *registry.problems, *failures, *found.failures, *run.failures]),
        left_out=tuple(dict.fromkeys(found.left_out)),
        readings=_readings(earlier, readings),
        suspicions=(
            *as_warnings({row.name: row.suspicion for row in rows}),
            *typography(written, corpus, run.rows[0].scores),
        ),
        note=asked.note,
        source=found.source,
        _making=Making(recipe, notes, found.matching, seen, found.categories),
        _presenter=Presenter(
            [*asked.files(), *found.paths], brief=not asked.metrics or DEFAULTS in asked.metrics
        ),
    )


def _recipe(
    asked: Experiment, registry: Registry, earlier: Comparison | None, expected: provenance.Record
) -> dict[str, Any]:
    """With the digests of the files as they are now, before any is read."""
    recipe = recipe_of(replace(asked, metrics=asked.metrics or [DEFAULTS]))
    # With the earlier generators, since two models of one name are told apart by their order.
    old = adding.recipe_of_run(earlier).get("generators", []) if earlier else []
    every = {**recipe, "generators": [*old, *recipe["generators"]]}
    recipe["record"] = provenance.record_before(every, registry)
    for sentence in provenance.changes(expected, recipe["record"]):
        notify(sentence)
    if not earlier:
        return recipe
    record = earlier._making.recipe.get("record", {})
    for sentence in provenance.changes(record, recipe["record"], whole=False):
        notify(f"{sentence} The run's earlier texts stay as they were.")
    return adding.grown_recipe(earlier, recipe)


def _completed(
    recipe: Mapping[str, Any], run: Comparison, asked: Experiment, after: provenance.Record
) -> dict[str, Any]:
    """With what only the finished run tells, such as the systems that no spec or file names."""
    systems = [
        row.name
        for row in run.systems
        if not (row.origin and row.origin.spec) and row.name not in recipe["systems"]
    ]
    objects = [m for m in asked.metrics if not isinstance(m, str)]
    metrics = [str(getattr(m, "name", getattr(m, "__name__", type(m).__name__))) for m in objects]
    kept = {**recipe["kept"], "systems": systems, "metrics": metrics}
    return {
        **recipe,
        "tokenize": run.tokenizer,
        "kept": kept,
        "record": {**recipe["record"], **after},
    }


def _note(label: str, metric: Metric, corpus: Corpus, asked: Experiment) -> MetricNote:
    specs = [m for m in asked.metrics if isinstance(m, str) and parse_spec(m).label == label]
    try:
        identity = provenance.identity(metric, signature(metric, corpus), specs[:1])
    except PLUGIN_FAULTS:  # it fails again when it runs, and is reported then
        identity = None
    is_mean = type(metric).combine is Metric.combine and not isinstance(metric, SetMetric)
    return MetricNote(summary_of(type(metric)), identity, is_mean)


def _suspected(row: SystemRow, corpus: Corpus) -> SystemRow:
    if row.suspicion is not None:
        return row
    return replace(row, suspicion=suspicion(row.texts, [item.references for item in corpus.items]))


def _keeping(row: SystemRow, reused: set[str]) -> SystemRow:
    return replace(row, statistics={m: rows for m, rows in row.statistics.items() if m in reused})


def _once(failures: Sequence[Failure]) -> tuple[Failure, ...]:
    """A generator may fail again as a run is added to. The later failure has the traceback."""
    return tuple({(failure.id, failure.message): failure for failure in failures}.values())


def _readings(earlier: Comparison | None, readings: Sequence[Any]) -> tuple[Any, ...]:
    if not earlier:
        return tuple(readings)
    told = {(reading.name, reading.role) for reading in earlier.readings}
    return *earlier.readings, *(r for r in readings if (Path(r.name).name, r.role) not in told)


def _in_full(
    run: Comparison,
    given: Sequence[SystemRow],
    corpus: Corpus,
    metrics: Mapping[str, Metric],
    reused: set[str],
    progress: Progress | None,
) -> Iterator[SystemRow]:
    """The rows as the report shows them. They keep no hold on the metrics, which may be large."""
    finders = {label: m for label, m in metrics.items() if isinstance(m, FaultFinder)}
    marks_hold = bool(reused) and finders.keys() <= reused
    for done, (row, before) in enumerate(zip(run.systems, given, strict=True), 1):
        if not (row.marks and marks_hold):
            row = _marked(row, corpus, [m for k, m in finders.items() if not row.scores[k].reason])
        # As the folder keeps them, so that a report that is made again is the same.
        rounded = {
            m: before.item_scores[m] if m in before.statistics else as_stored(row.item_scores[m])
            for m in metrics
        }
        yield replace(row, item_scores=rounded)
        if progress:
            progress("Marking words", done, len(run.systems))
    yield from (replace(row, item_scores={}) for row in run.control_rows)


def _marked(row: SystemRow, corpus: Corpus, finders: Sequence[FaultFinder]) -> SystemRow:
    # Of two metrics of a kind, the first that was named speaks.
    found = [finder.faults(row.texts, corpus) for finder in finders]
    missing = next((f.missing for f in found if f.missing), ())
    clauses = next((f.clauses for f in found if f.clauses), None)
    marked = [
        marks(text, item, corpus, clauses[n] if clauses else None) if n < GALLERY_ITEMS else []
        for n, (text, item) in enumerate(zip(row.texts, corpus.items, strict=True))
    ]
    return replace(row, marks=marked, missing=missing)
