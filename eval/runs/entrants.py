"""Starting the generators, naming them, and running each on every scene."""

from __future__ import annotations

import hashlib
import inspect
import pickle
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from nlgkit.errors import PLUGIN_FAULTS, Failure, NlgkitError, PluginError, UsageError
from nlgkit.eval.comparison import SystemOrigin, SystemRow
from nlgkit.eval.labels import Secrets, labels, shown
from nlgkit.eval.runs.experiment import Entrant
from nlgkit.eval.scoring.breakdowns import predicates
from nlgkit.eval.scoring.controls import NAMES as CONTROL_NAMES
from nlgkit.facts import Phrases
from nlgkit.plugin.base import Generator, Planner
from nlgkit.plugin.options import Spec, options_of, parse_spec
from nlgkit.plugin.realizer import Realizer
from nlgkit.plugin.registry import GeneratorLike, Registry
from nlgkit.plugin.running import run_generator
from nlgkit.progress import Progress, notify
from nlgkit.scene import Scene


class Lineup(NamedTuple):
    #: The rows of an earlier run, under the names that they now have.
    kept: list[SystemRow]
    #: Each new generator with its row, still empty.
    started: list[tuple[SystemRow, Generator]]
    failures: list[Failure]


def start_generators(
    registry: Registry, entrants: Sequence[Entrant], earlier: Sequence[SystemRow], asked: bool
) -> Lineup:
    """A broken plugin is only a failure. A wrong call raises, if the user `asked` for these."""
    secrets = Secrets()
    specs = [parse_spec(e.choice) if isinstance(e.choice, str) else None for e in entrants]
    fresh = [
        (entrant, spec and secrets.hidden(spec))
        for entrant, spec in zip(entrants, specs, strict=True)
    ]
    fresh = [(entrant, spec) for entrant, spec in fresh if not _is_among(entrant, spec, earlier)]
    # Specs of one generator that the user did not label are told apart by their options.
    unnamed = [r.origin.spec if r.origin and not r.origin.named else None for r in earlier]
    unnamed += [spec if entrant.name is None else None for entrant, spec in fresh]
    names = labels({n: spec for n, spec in enumerate(unnamed) if spec})

    rows = [replace(row, name=names.get(n, row.name)) for n, row in enumerate(earlier)]
    generators, failures = [], []
    for n, ((given, choice), spec) in enumerate(fresh, len(earlier)):
        name = names.get(n, given)
        try:
            label, generator = registry.generator(choice)
            check_names([label] if name is None else [name])
        except NlgkitError as error:
            if asked and not isinstance(error, PluginError):
                raise
            name = name or str(getattr(choice, "name", choice))
            failures.append(Failure.of(name, error, f"{name} was left out"))
            continue
        origin = _origin(spec, given is not None or not spec, generator)
        rows.append(SystemRow(name or label, "generator", _about(choice, generator), origin=origin))
        generators.append(generator)

    rows = _with_stages_named(rows)
    started = list(zip(rows[len(earlier) :], generators, strict=True))
    return Lineup(rows[: len(earlier)], started, failures)


def _with_stages_named(rows: Sequence[SystemRow]) -> list[SystemRow]:
    """In a sweep, where every spec gives an option, its default is named like any other value."""
    origins = {n: row.origin for n, row in enumerate(rows) if row.origin}
    stages = {n: origin.stages for n, origin in origins.items() if origin.stages}
    given = {n: o.spec.options if o.spec else {} for n, o in origins.items()}
    realizers = {}
    for n, (_, own) in stages.items():
        namesakes = [given[other] for other, both in stages.items() if both[1].name == own.name]
        swept = {k: v for k, v in given[n].items() if all(k in other for other in namesakes)}
        swept.pop("planner", None)
        realizers[n] = own._replace(options={**own.options, **swept})
    planner, realizer = labels({n: both[0] for n, both in stages.items()}), labels(realizers)
    return [
        replace(row, planner=planner[n], realizer=realizer[n]) if n in stages else row
        for n, row in enumerate(rows)
    ]


def _is_among(entrant: Entrant, spec: Spec | None, earlier: Sequence[SystemRow]) -> bool:
    """A sweep grows by being given again with more values."""
    for row in earlier:
        origin = row.origin
        if (
            spec
            and origin
            and (origin.spec, row.name if origin.named else None) == (spec, entrant.name)
        ):
            notify(f"{row.name} is in the run already, and keeps its texts.")
            return True
    return False


def generate(
    row: SystemRow, generator: Generator, scenes: Sequence[Scene], progress: Progress | None
) -> tuple[SystemRow, list[Failure]]:
    """The row with its texts, as yet without scores."""
    before, outputs, began = _facts(generator), [], time.perf_counter()
    for output in run_generator(row.name, generator, scenes):
        outputs.append(output)
        if progress:
            progress(f"Generating with {row.name}", len(outputs), len(scenes))
    seconds = time.perf_counter() - began
    failures = [output.failure for output in outputs if output.failure]
    errors = {failure.id: failure.message for failure in failures}
    # A generator that is passed from Python may have run before.
    facts = {
        label: value - earlier if isinstance(value, int) and isinstance(earlier, int) else value
        for label, value in _facts(generator).items()
        for earlier in [before.get(label, 0)]
    }
    if row.origin and isinstance(phrases := vars(generator).get("phrases"), Phrases):
        every = sorted(set[str]().union(*map(predicates, scenes)))
        row = replace(row, origin=replace(row.origin, knows=list(filter(phrases.knows, every))))
    texts = [output.text for output in outputs]
    return replace(row, texts=texts, errors=errors, seconds=seconds, facts=facts), failures


def _facts(generator: Generator) -> dict[str, int | str]:
    """They are a gloss, and a fault in them must not cost the texts."""
    with suppress(*PLUGIN_FAULTS):
        return {str(k): v if type(v) is int else str(v) for k, v in generator.run_facts().items()}
    return {}


def check_names(names: Sequence[str]) -> None:
    """Names become file names, and some file systems ignore case."""
    if any(not isinstance(name, str) or not name.strip() for name in names):
        raise UsageError("a system's name must be a text that is not blank")
    times = Counter(name.casefold() for name in names)
    for name in names:
        if name in CONTROL_NAMES:
            raise UsageError(f"{name!r} is the name of a control row; give the system another")
        if times[name.casefold()] > 1:
            raise UsageError(
                f"two systems are named {name!r}; name one of them, as in -g LABEL=SPEC, "
                "or from Python with a dict of names"
            )


def summary_of(described: object) -> str:
    """The first paragraph of its docstring."""
    return " ".join((described.__doc__ or "").strip().split("\n\n")[0].split())


def _about(choice: GeneratorLike, generator: Generator) -> str:
    summary = summary_of(choice if inspect.isfunction(choice) else type(generator))
    if not isinstance(choice, str):
        return summary or "Passed from Python."
    spec = parse_spec(choice)
    options = [f"{key}={shown(key, value)}" for key, value in spec.options.items()]
    return f"{summary or spec.name} Options: {', '.join(options)}" if options else summary


def _origin(spec: Spec | None, named: bool, generator: Generator) -> SystemOrigin:
    options = options_of(type(generator)) if spec else {}
    defaults = {
        key: shown(
            key, str(o.default).lower() if o.default in (None, True, False) else str(o.default)
        )
        for key, o in options.items()
        if isinstance(o.default, str | int | float | None) and spec and key not in spec.options
    }
    is_staged = isinstance(generator, Realizer) and isinstance(generator.planner, Planner)
    stages = _stages(spec, generator) if isinstance(generator, Realizer) and is_staged else None
    return SystemOrigin(spec, named, defaults, stages)


def _stages(spec: Spec | None, realizer: Realizer) -> tuple[Spec, Spec]:
    """The planner and the realizer, each with its own options."""
    if spec is None:
        return _variant(realizer.planner, None), _variant(realizer, None)
    options = spec.options
    planning = parse_spec(options["planner"]).options if ":" in options.get("planner", "") else {}
    return _variant(realizer.planner, planning), _variant(realizer, options)


def _variant(stage: Planner | Realizer, options: Mapping[str, str] | None) -> Spec:
    """With the options that are not at their defaults. Without a spec, its attributes tell them."""
    defaults = {name: option.default for name, option in options_of(type(stage)).items()}
    if options is None:
        held = {key.removeprefix("_"): value for key, value in vars(stage).items()}
        options = {
            k: shown(k, _written(v)) for k, v in held.items() if k in defaults and k != "planner"
        }
    own = {k: v for k, v in options.items() if k != "planner" and v != str(defaults.get(k))}
    name = getattr(stage, "name", type(stage).__name__)
    return Spec(name, name, own)


def _written(value: object) -> str:
    """An object such as a table of phrases goes by a digest of what it holds."""
    if isinstance(value, str | int | float | PurePath | None):
        return str(value)
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()[:6]
    except PLUGIN_FAULTS:
        return type(value).__name__
