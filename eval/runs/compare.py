"""The function `compare`: read, match, generate, score, save."""

from __future__ import annotations

import os
import shutil
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from nlgkit.english.splitting import split
from nlgkit.errors import Failure, PluginError, UsageError, unknown
from nlgkit.eval.comparison import Buckets, Comparison, SystemRow
from nlgkit.eval.faults import FaultFinder
from nlgkit.eval.inputs.aligning import common_items, gather, make_corpus
from nlgkit.eval.inputs.reading import Boxes, Outputs, References, read_texts
from nlgkit.eval.inputs.suspicions import suspicions
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.eval.inputs.typography import typography
from nlgkit.eval.report import findings, tables
from nlgkit.eval.report.display import pages
from nlgkit.eval.report.export import FORMATS, fits, to_text
from nlgkit.eval.report.marks import marks
from nlgkit.eval.report.page import GALLERY_ITEMS, REPORT
from nlgkit.eval.runs.entrants import Generators, check_names, generate, start_generators
from nlgkit.eval.runs.folder import check_folder, write_run
from nlgkit.eval.scoring.controls import make_controls
from nlgkit.eval.scoring.evaluate import (
    DEFAULTS,
    MetricLike,
    check_sampling,
    choose_metrics,
    evaluate,
)
from nlgkit.eval.scoring.grid import crossing
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.facts import is_factual
from nlgkit.formats.given import bare_path
from nlgkit.formats.readings import together
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input
from nlgkit.plugin.base import Corpus, Item, Metric
from nlgkit.plugin.options import paths_in
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress

# The paper's Table 3 puts four objects and more together.
MANY_OBJECTS = 4
# WebNLG and E2E are reported by their one to seven facts.
FACT_GROUPS = 7


def compare(
    source: Input | None = None,
    *,
    references: References | None = None,
    generators: Generators | None = None,
    systems: Mapping[str, Outputs] | None = None,
    metrics: MetricLike | Iterable[MetricLike] | None = None,
    boxes: Boxes | None = None,
    synonyms: SynonymSource = None,
    tokenize: TokenizerName | None = None,
    lowercase: bool = False,
    samples: int = 1000,
    seed: int = 0,
    note: str | None = None,
    output: PathLike | None = None,
    plugins: Iterable[PathLike] = (),
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run `generators` on `source`, and score them and other `systems` on the same items.

    A generator is a spec such as `"glue:max_words=2"`, a `Generator`, or a function from a scene
    to a text; by default all installed ones compete. With `output`, the run folder is written.
    A plugin's fault raises nothing: it is among the result's `failures`.
    """
    systems = systems or {}
    if not isinstance(systems, Mapping):
        raise UsageError("systems must be a dict from each system's name to its outputs")
    if source is None and (generators or not systems):
        raise UsageError("give photos or triples to generate from, or systems' outputs alone")
    # Everything that can be refused is tried before the first photo is parsed.
    check_sampling(samples, seed)
    named = [metrics] if isinstance(metrics, str) or not isinstance(metrics, Iterable) else metrics
    wanted = [metric for metric in named if metric is not None]
    inputs = list(_files(source, references, list(systems.values()), boxes, synonyms, plugins))
    inputs += _files_in_specs(generators, wanted)
    if output is not None:
        check_folder(Path(output), inputs)
    registry = Registry(plugins, settings, progress)
    entrants, failures = ([], []) if source is None else start_generators(registry, generators)
    check_names([*(row.name for row, _ in entrants), *systems])
    if not entrants and not systems:
        raise PluginError(failures[0].message) if failures else UsageError("no system was named")
    with together() as readings:
        choose_metrics(registry, wanted, make_corpus([], tokenize or "caption", synonyms))
        given = [read_texts(systems[name], registry, f"the outputs of {name}") for name in systems]
        truth, given = gather(
            registry, references, source, boxes, given, settings, progress, strict=False
        )
        items, texts, left_out = common_items(truth, dict(zip(systems, given, strict=True)))
        corpus = make_corpus(map(_anchored, items), tokenize or truth.tokenize, synonyms, lowercase)
    parsed = truth.scenes.values.values() if truth.scenes else ()
    failures += [each for each in parsed if isinstance(each, Failure)]

    rows = []
    scenes = [item.scene for item in corpus.items if item.scene]
    for empty, generator in entrants:
        row, failed = generate(empty, generator, scenes, progress)
        rows.append(row)
        failures += failed
    for name, theirs in texts.items():
        rows.append(SystemRow(name, "file", f"Made elsewhere: {_named([systems[name]])}.", theirs))

    chosen = choose_metrics(registry, wanted, corpus)
    result = evaluate(
        rows,
        corpus,
        chosen,
        controls=make_controls(registry, corpus, seed, rows),
        buckets=_buckets(corpus.items),
        samples=samples,
        seed=seed,
        progress=progress,
    )
    written = {row.name: row.texts for row in rows}
    result = replace(
        result,
        rows=list(_in_full(result, corpus, chosen, progress)),
        failures=(*registry.problems, *failures, *result.failures),
        left_out=tuple(left_out),
        readings=tuple(readings),
        suspicions=(
            *suspicions(written, [item.references for item in items]),
            *typography(written, corpus, result.rows[0].scores),
        ),
        note=note,
        source="outputs made elsewhere" if source is None else _named(truth.paths),
        _presenter=_Presenter([*inputs, *truth.paths], brief=not wanted or DEFAULTS in wanted),
    )
    if output is not None:
        result.save(output, progress=progress)
    return result


@dataclass(frozen=True)
class _Presenter:
    #: The files that saving must not write over.
    inputs: Sequence[PathLike]
    #: Whether the terminal gets the main metrics only.
    brief: bool

    def warnings(self, run: Comparison) -> list[str]:
        return [
            *findings.misread(run),
            *findings.too_alike(run),
            *findings.warnings(run, brief=True),
        ]

    def text(self, run: Comparison) -> str:
        width = shutil.get_terminal_size((100, 0)).columns
        # The paper's table would repeat a long list, for a metric that only captioning leads with.
        crowded = len(run.systems) > tables.FEW_SYSTEMS and run.headline == "bleu-4"
        shown = [None if crowded else tables.paper(run), tables.leaderboard(run, self.brief)]
        if run.headline and (grid := crossing(run.systems)):
            shown.append(tables.grid_on(run, grid, run.headline))
        parts = [to_text(table, width) for table in shown if table]
        if matrix := tables.identical(run):
            fitting = next((t for t in (matrix, matrix.numbered()) if fits(t, width)), None)
            parts.append(to_text(fitting, width) if fitting else findings.most_alike(run))
        return "\n\n".join(
            filter(None, (*parts, findings.verdict(run), findings.word_matching(run)))
        )

    def html(self, run: Comparison, remarks: Sequence[str]) -> str:
        template = pages().get_template("report/notebook.html")
        return template.render(table=tables.leaderboard(run), remarks=remarks)

    def table(self, run: Comparison, format: str) -> str:
        if format not in FORMATS:
            raise UsageError(unknown("table format", format, FORMATS))
        return FORMATS[format][1](tables.leaderboard(run))

    def save(self, run: Comparison, folder: Path, progress: Progress | None) -> Path:
        check_folder(folder, self.inputs)
        write_run(run, folder, progress)
        return folder / REPORT


def _in_full(
    run: Comparison, corpus: Corpus, metrics: Mapping[str, Metric], progress: Progress | None
) -> Iterator[SystemRow]:
    """The rows as the report shows them. They keep no hold on the metrics, which may be large."""
    for done, row in enumerate(run.systems, 1):
        scored = [metric for label, metric in metrics.items() if row.scores[label].reason is None]
        # Of two metrics of a kind, the first that was named speaks.
        found = [m.faults(row.texts, corpus) for m in scored if isinstance(m, FaultFinder)]
        missing = next((f.missing for f in found if f.missing), ())
        clauses = next((f.clauses for f in found if f.clauses), None)
        marked = [
            marks(text, item, corpus, clauses[n] if clauses else None) if n < GALLERY_ITEMS else []
            for n, (text, item) in enumerate(zip(row.texts, corpus.items, strict=True))
        ]
        yield replace(row, marks=marked, missing=missing, item_scores=dict(row.item_scores))
        if progress:
            progress("Marking words", done, len(run.systems))
    yield from (replace(row, item_scores={}) for row in run.control_rows)


def _buckets(items: Sequence[Item]) -> Buckets:
    """By number of facts or objects, or where nothing tells that, by the references' length."""
    if all(item.scene and is_factual(item.scene) for item in items):
        facts = [len(item.scene.relations) for item in items if item.scene]
        return _in_ranges("number of facts", facts, FACT_GROUPS)
    counts = [len(i.scene.entities) if i.scene else len(i.objects or ()) for i in items]
    if items[0].scene or items[0].objects is not None or not items[0].references:
        groups: dict[int, list[int]] = defaultdict(list)
        for n, count in enumerate(counts if any(counts) else ()):
            groups[min(count, MANY_OBJECTS)].append(n)
        members = {f"{k}{'+' * (k == MANY_OBJECTS)}": groups[k] for k in sorted(groups)}
        return Buckets("number of objects", members)
    lengths = [round(fmean(len(split(text)) for text in item.references)) for item in items]
    return _in_ranges("words in the references", lengths, 4)


def _in_ranges(by: str, sizes: Sequence[int], most: int) -> Buckets:
    """A group for each size if they are few, and else groups of about as many items."""
    edges = sorted(set(sizes))
    if len(edges) > most:
        edges = [sorted(sizes)[len(sizes) * part // most] for part in range(1, most)]
    groups: dict[int, list[int]] = defaultdict(list)
    for n, size in enumerate(sizes):
        groups[bisect_left(edges, size)].append(n)
    members = {}
    for _, group in sorted(groups.items()):
        low, high = min(sizes[n] for n in group), max(sizes[n] for n in group)
        members[str(low) if low == high else f"{low}–{high}"] = group
    return Buckets(by, members)


def _files(*arguments: object) -> Iterator[PathLike]:
    """The files among the arguments, so that none of them is written over."""
    for argument in arguments:
        if isinstance(argument, list | tuple):
            yield from _files(*argument)
        elif isinstance(argument, str) and argument.lstrip().startswith("<"):
            continue  # triples
        elif (path := bare_path(argument)) and (path == "-" or os.path.isfile(path)):  # noqa: PTH113
            yield path


def _files_in_specs(*choices: object) -> Iterator[PathLike]:
    for choice in choices:
        if isinstance(choice, str):
            yield from paths_in(choice)
        elif isinstance(choice, Collection):
            yield from _files_in_specs(*choice.values() if isinstance(choice, Mapping) else choice)


def _anchored(item: Item) -> Item:
    """The run must find its photos from any working directory."""
    if item.scene and item.scene.image:
        image = os.path.abspath(item.scene.image)  # noqa: PTH100
        return replace(item, scene=replace(item.scene, image=image))
    return item


def _named(sources: Sequence[object]) -> str:
    """Only a path's last parts, since a report is passed around."""
    paths = [Path(path) for path in map(bare_path, sources) if path]
    if len(paths) != 1:
        return f"{len(paths):,} photos" if paths else "passed from Python"
    if str(paths[0]) == "-":
        return "standard input"
    parts = Path(os.path.abspath(paths[0])).parts[1:]  # noqa: PTH100
    return "/".join(parts[-2:] if paths[0].is_dir() else parts[-1:])
