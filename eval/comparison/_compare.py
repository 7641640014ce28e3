"""The function `compare`: read, match, generate, score, save."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit import __version__
from nlgkit.errors import Failure, PluginError, UsageError
from nlgkit.eval import given, runfolder
from nlgkit.eval.choosing import MetricLike, choose_metrics, make_corpus
from nlgkit.eval.comparison import _entrants
from nlgkit.eval.comparison._matching import match_items
from nlgkit.eval.comparison._measure import make_buckets, measure
from nlgkit.eval.comparison._result import Comparison
from nlgkit.eval.run import Row, Run
from nlgkit.eval.scoring import check_sampling, evaluate
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.eval.tokenize import TokenizerName
from nlgkit.eval.truth import tokenizer_for
from nlgkit.formats.text import PathLike
from nlgkit.inputs import Input, load
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from nlgkit.frontend import Settings


def compare(
    source: Input | None = None,
    *,
    references: given.References | None = None,
    generators: _entrants.Generators | None = None,
    systems: Mapping[str, given.Outputs] | None = None,
    metrics: MetricLike | Iterable[MetricLike] | None = None,
    boxes: given.Boxes | None = None,
    synonyms: SynonymSource = None,
    tokenize: TokenizerName | None = None,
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
    inputs = list(_files(source, references, list(systems.values()), boxes, synonyms, plugins))
    if output is not None:
        runfolder.check(Path(output), inputs)
    registry = Registry(plugins)
    entrants, failures = ([], []) if source is None else _entrants.start(registry, generators)
    _entrants.check_names([*(entrant.name for entrant in entrants), *systems])
    if not entrants and not systems:
        raise PluginError(failures[0].message) if failures else UsageError("no system was named")
    named = [metrics] if isinstance(metrics, str) or not isinstance(metrics, Iterable) else metrics
    wanted = [metric for metric in named if metric is not None]
    choose_metrics(registry, wanted, make_corpus([], tokenize or "caption", synonyms))
    outputs = {
        name: given.outputs(texts, f"the outputs of {name}") for name, texts in systems.items()
    }
    people = None if references is None else given.references(references)
    objects = None if boxes is None else given.objects(boxes)

    loaded = None if source is None else load(source, registry, settings, progress)
    parsed = [_anchored(each) for each in loaded.scenes] if loaded else None
    failures += [each for each in parsed or () if isinstance(each, Failure)]
    people = people or (loaded.references if loaded else None)
    matched = match_items(parsed, people, objects, outputs)

    rows = []
    scenes = [item.scene for item in matched.items if item.scene]
    for entrant in entrants:
        row, failed = _entrants.run(entrant, scenes, progress)
        rows.append(row)
        failures += failed
    for name, texts in matched.texts.items():
        rows.append(Row(name, "file", f"Made elsewhere: {_named([systems[name]])}.", texts))

    tokenizer = tokenize or (loaded and loaded.tokenize) or tokenizer_for(people)
    corpus = make_corpus(matched.items, tokenizer, synonyms)
    evaluation = evaluate(
        {row.name: row.texts for row in rows},
        corpus,
        choose_metrics(registry, wanted, corpus),
        controls=True,
        samples=samples,
        seed=seed,
        progress=progress,
    )
    buckets = make_buckets(corpus.items)
    run = Run(
        items=corpus.items,
        rows=measure(rows, evaluation, corpus, buckets, progress),
        metrics={name: metric.higher_is_better for name, metric in evaluation.metrics.items()},
        buckets=buckets,
        tests=evaluation.tests,
        unbeaten=evaluation.warnings,
        failures=[*registry.problems, *failures, *evaluation.failures],
        note=note,
        left_out=matched.left_out,
        source=_named(loaded.paths) if loaded else "outputs made elsewhere",
        tokenizer=tokenizer,
        samples=samples,
        seed=seed,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        version=__version__,
    )
    result = Comparison(run, [*inputs, *(loaded.paths if loaded else ())], brief=not wanted)
    if output is not None:
        result.save(output, progress=progress)
    return result


def _files(*arguments: object) -> Iterator[PathLike]:
    """The files among the arguments, so that none of them is written over."""
    for argument in arguments:
        if isinstance(argument, list | tuple):
            yield from _files(*argument)
        elif isinstance(argument, str | os.PathLike) and (
            os.fspath(argument) == "-" or os.path.isfile(argument)  # noqa: PTH113
        ):
            yield argument


def _anchored(each: Scene | Failure) -> Scene | Failure:
    """The run must find its photos from any working directory."""
    if isinstance(each, Scene) and each.image:
        return replace(each, image=os.path.abspath(each.image))  # noqa: PTH100
    return each


def _named(sources: Sequence[object]) -> str:
    """Only a path's last parts, since a report is passed around."""
    paths = [Path(source) for source in sources if isinstance(source, str | os.PathLike)]
    if len(paths) != 1:
        return f"{len(paths):,} photos" if paths else "passed from Python"
    if str(paths[0]) == "-":
        return "standard input"
    parts = Path(os.path.abspath(paths[0])).parts[1:]  # noqa: PTH100
    return "/".join(parts[-2:] if paths[0].is_dir() else parts[-1:])
