"""`Experiment`: all that `compare` was asked to do, in one form however it was asked."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nlgkit.errors import UsageError
from nlgkit.eval.inputs.reading import Boxes, Outputs, References
from nlgkit.eval.inputs.tokenizers import TokenizerName
from nlgkit.eval.runs.sweeps import expand
from nlgkit.eval.scoring.evaluate import MetricLike
from nlgkit.eval.synonyms import SynonymSource
from nlgkit.formats.given import bare_path
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.frontend.settings import own_models
from nlgkit.inputs import Input
from nlgkit.plugin.options import parse_spec, paths_in
from nlgkit.plugin.registry import GeneratorLike

#: One generator, several, or several by the names that they are to have.
Generators = GeneratorLike | Iterable[GeneratorLike] | Mapping[str, GeneratorLike]

SAMPLES = 1000


class Entrant(NamedTuple):
    #: The user's name for it, if any. A spec has no label.
    name: str | None
    choice: GeneratorLike


@dataclass(frozen=True)
class Experiment:
    """The fields are `compare`'s arguments."""

    source: Input | None = None
    references: References | None = None
    #: None stands for all the default ones.
    generators: Sequence[Entrant] | None = None
    systems: Mapping[str, Outputs] = field(default_factory=dict)
    metrics: Sequence[MetricLike] = ()
    boxes: Boxes | None = None
    synonyms: SynonymSource = None
    seen: Input | None = None
    categories: Outputs | None = None
    tokenize: TokenizerName | None = None
    lowercase: bool = False
    samples: int = SAMPLES
    seed: int = 0
    note: str | None = None
    plugins: Sequence[PathLike] = ()
    settings: Settings = field(default_factory=Settings)

    def specs(self) -> list[str]:
        """Of its generators, its metrics and its front end."""
        choices = [*(e.choice for e in self.generators or ()), *self.metrics]
        return [c for c in (*choices, self.settings.front_end) if isinstance(c, str)]

    def files(self) -> list[PathLike]:
        """Every file that it reads, so that none of them is written over."""
        given = (self.source, self.references, list(self.systems.values()), self.boxes)
        more = (self.synonyms, self.seen, self.categories, self.plugins, own_models(self.settings))
        return [*_files(*given, *more), *(path for s in self.specs() for path in paths_in(s))]


def entrants(generators: Generators | None, grids: Iterable[str] = ()) -> list[Entrant] | None:
    swept = [Entrant(*each) for grid in grids for each in expand(grid)]
    if generators is None:
        return swept or None
    if isinstance(generators, Mapping):
        return [*(_entrant(choice, name) for name, choice in generators.items()), *swept]
    return [*map(_entrant, listed(generators)), *swept]


def _entrant(choice: GeneratorLike, name: str | None = None) -> Entrant:
    if not isinstance(choice, str):
        return Entrant(name, choice)
    if "|" in choice.partition(":")[0]:
        raise UsageError(f"{choice!r} has alternatives, which only --grid takes")
    spec = parse_spec(choice)
    is_labelled = name is None and "=" in choice.partition(":")[0]
    return Entrant(spec.label if is_labelled else name, spec.written())


def listed(given: Any) -> list[Any]:
    """One thing, several or none, as a list."""
    if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable):
        given = [given]
    return [each for each in given if each is not None]


def lasting(given: Any) -> Any:
    """An iterator, such as `Path.glob` gives, is needed twice: for the run, and for its recipe."""
    return list(given) if isinstance(given, Iterator) else given


def _files(*arguments: object) -> Iterator[PathLike]:
    for argument in arguments:
        if isinstance(argument, list | tuple):
            yield from _files(*argument)
        elif isinstance(argument, str) and argument.lstrip().startswith("<"):
            continue  # triples
        elif (path := bare_path(argument)) and (path == "-" or os.path.isfile(path)):  # noqa: PTH113
            yield path
