"""Finding and reading template files: ours, and the user's in their place."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

import jinja2

from nlgkit import InputError
from nlgkit.formats import read_text, straighten

SUFFIX = ".j2"
BUILT_IN = Path(str(import_module("nlgkit.templates").__file__)).with_name("sentences")


def files_in(folder: Path) -> dict[str, Path]:
    """The folder's templates, by the name that includes them."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except FileNotFoundError:
        raise InputError("no such folder of templates", folder) from None
    except NotADirectoryError:
        raise InputError("this is a file; give the folder that holds it", folder) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", folder) from None
    named = {path.name.lower().removesuffix(".gz"): path for path in paths}
    return {name: path for name, path in named.items() if name.endswith(SUFFIX)}


class Loader(jinja2.BaseLoader):
    """Loads the listed files and no others, so that no include can leave the folder."""

    def __init__(self, files: dict[str, Path]) -> None:
        self._files = files

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        path = self._files.get(template.lower())
        if path is None:
            raise jinja2.TemplateNotFound(template, f"there is no template named {template!r}")
        return _without_curly_quotes(environment, read_text(path)), str(path), None


def _without_curly_quotes(environment: jinja2.Environment, source: str) -> str:
    """Undo a word processor's quotes, unless they stand inside a string that they would end."""
    straight = straighten(source)
    if straight != source:
        try:
            environment.parse(straight)
        except jinja2.TemplateSyntaxError:
            return source
    return straight
