"""Running sentence templates in Jinja's sandbox, with errors that name the file and line."""

from __future__ import annotations

import random
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from nlgkit import InputError
from nlgkit.plugins.template.filters import DICE, FILTERS
from nlgkit.plugins.template.sources import BUILT_IN, Loader, files_in

MAIN = "description.j2"
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.](?: |$))")


class Templates:
    """Our templates, overridden file by file by those of a folder.

    Ours are compiled when a scene first needs them. The user's are compiled at once, so that a
    mistake stops the run before any photo is parsed.
    """

    def __init__(self, folder: Path | None) -> None:
        ours = files_in(BUILT_IN)
        self._theirs = {} if folder is None else files_in(folder)
        self._files = {**ours, **self._theirs}
        self._jinja = ImmutableSandboxedEnvironment(
            loader=Loader(self._files), undefined=jinja2.StrictUndefined, auto_reload=False
        )
        self._jinja.filters.update(FILTERS)
        del self._jinja.globals["lipsum"]
        if folder is not None:
            self._check(folder, list(ours))

    def render(self, seed: int, **variables: object) -> str:
        with self._located():
            text = self._jinja.get_template(MAIN).render({**variables, DICE: random.Random(seed)})
        return _SPACE_BEFORE_STOP.sub("", " ".join(text.split()))

    def _check(self, folder: Path, ours: list[str]) -> None:
        from jinja2.meta import find_referenced_templates

        advice = f"To replace one of ours, use its name: {', '.join(ours)}."
        if not self._theirs:
            raise InputError(f"the folder holds no templates. {advice}", folder)
        included: set[str | None] = set()
        for name, path in self._theirs.items():
            with self._located(path):
                self._jinja.get_template(name)
                source = Loader(self._files).get_source(self._jinja, name)[0]
                found = find_referenced_templates(self._jinja.parse(source))
                included.update(other and other.lower() for other in found)
        # None stands for a name that is worked out while rendering, which could be any.
        unused = [] if None in included else sorted(set(self._theirs) - {*ours, *included})
        if unused:
            raise InputError(f"no template includes this file. {advice}", self._theirs[unused[0]])

    @contextmanager
    def _located(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except jinja2.TemplateSyntaxError as error:
            raise InputError(str(error.message), error.filename, f"line {error.lineno}") from error
        except Exception as error:
            # Jinja gives each template's frames its file name and line number.
            frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
            for files in (self._theirs, self._files):
                names = set(map(str, files.values()))
                for name, line in reversed(frames):
                    if name in names:
                        raise InputError(_cause(error), name, f"line {line}") from error
            raise InputError(_cause(error), path) from error


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the template nests too deeply; does it include itself?"
    if isinstance(error, jinja2.TemplateError):
        return re.sub(r"'nlgkit\.[\w.]*\.(\w+) object'", r"\1", str(error))
    return f"{type(error).__name__}: {error}"
