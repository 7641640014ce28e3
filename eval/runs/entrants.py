"""Starting the generators, and running each on every scene."""

from __future__ import annotations

import inspect
import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from nlgkit.errors import Failure, NlgkitError, PluginError, UsageError
from nlgkit.eval.comparison import SystemRow
from nlgkit.eval.scoring.controls import NAMES as CONTROL_NAMES
from nlgkit.plugin.base import Generator
from nlgkit.plugin.options import parse_spec
from nlgkit.plugin.registry import GeneratorLike, Registry
from nlgkit.plugin.running import run_generator
from nlgkit.progress import Progress
from nlgkit.scene import Scene

#: One generator, several, or several by the names that they are to have.
Generators = GeneratorLike | Iterable[GeneratorLike] | Mapping[str, GeneratorLike]

_SECRETS = re.compile(r"(?<=://)[^/]*@|\?\w+=.*")


@dataclass(frozen=True)
class Entrant:
    name: str
    generator: Generator
    about: str

    def run(
        self, scenes: Sequence[Scene], progress: Progress | None
    ) -> tuple[SystemRow, list[Failure]]:
        """Its row, as yet without scores."""
        outputs = []
        began = time.perf_counter()
        for output in run_generator(self.name, self.generator, scenes):
            outputs.append(output)
            if progress:
                progress(f"Generating with {self.name}", len(outputs), len(scenes))
        seconds = time.perf_counter() - began
        failures = [output.failure for output in outputs if output.failure]
        texts = [output.text for output in outputs]
        errors = {failure.id: failure.message for failure in failures}
        row = SystemRow(self.name, "generator", self.about, texts, errors, seconds)
        return row, failures


def start_generators(
    registry: Registry, generators: Generators | None
) -> tuple[list[Entrant], list[Failure]]:
    """A wrong call raises. A broken plugin is a failure, and the others go on."""
    choices: list[tuple[str | None, GeneratorLike]]
    if generators is None:
        choices = [(None, name) for name in registry.default_generators()]
    elif isinstance(generators, Mapping):
        choices = list(generators.items())
    elif isinstance(generators, str) or not isinstance(generators, Iterable):
        choices = [(None, generators)]
    else:
        choices = [(None, choice) for choice in generators]
    entrants, failures = [], []
    for name, choice in choices:
        try:
            label, generator = registry.generator(choice)
            check_names([label] if name is None else [name])
        except NlgkitError as error:
            if generators is not None and not isinstance(error, PluginError):
                raise
            name = name or getattr(choice, "name", str(choice))
            failures.append(Failure.of(name, error, f"{name} was left out"))
        else:
            entrants.append(Entrant(name or label, generator, _about(choice, generator)))
    return entrants, failures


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


def _about(choice: GeneratorLike, generator: Generator) -> str:
    described = choice if inspect.isfunction(choice) else type(generator)
    summary = " ".join((described.__doc__ or "").strip().split("\n\n")[0].split())
    if not isinstance(choice, str):
        return summary or "Passed from Python."
    spec = parse_spec(choice)
    # A report is passed around, and an address may hold a password or a key.
    options = [f"{key}={_SECRETS.sub('', value)}" for key, value in spec.options.items()]
    return f"{summary or spec.name} Options: {', '.join(options)}" if options else summary
