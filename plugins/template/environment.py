"""Running sentence templates in Jinja's sandbox, with errors that name the file and line."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from nlgkit import InputError, english, facts
from nlgkit.discourse import Mention, Predicate, Reference, Setting, Statement
from nlgkit.formats import read_text, straighten

_BUILT_IN = Path(str(import_module("nlgkit.templates").__file__)).with_name("sentences")
_MAIN, _CONNECTIVES, _PREDICATES = "description.j2", "parts/connectives.j2", "predicates/"
# The singulars are slips, and are read so that their files are named as unused.
_FOLDERS = ("parts", "predicates", "part", "predicate")
# Not a name that a template can spell.
_DICE = "random dice"
#: Stands in a plan for the words that a predicate's file will give. No text may hold it.
UNWORDED = "\ufdd0"
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.](?: |$))")


class Templates:
    """Our templates, overridden file by file by those of a folder.

    Ours are compiled when a scene first needs them. The user's are compiled at once, so that a
    mistake stops the run before any photo is parsed.
    """

    def __init__(self, folder: Path | None) -> None:
        ours, self._folder = _files_in(_BUILT_IN), folder
        self._theirs = {} if folder is None else _files_in(folder)
        self._files = {**ours, **self._theirs}
        self._by_predicate = {
            _key(name.removeprefix(_PREDICATES).removesuffix(".j2")): name
            for name in self._theirs
            if name.startswith(_PREDICATES)
        }
        #: Whether the user's `statement.j2` is to see every statement.
        self.words_each_statement = self._theirs.keys() & {"statement.j2", "parts/complex.j2"} == {
            "statement.j2"
        }
        self._jinja = ImmutableSandboxedEnvironment(
            loader=_Loader({**self._files, "our connectives": ours[_CONNECTIVES]}),
            undefined=jinja2.StrictUndefined,
            auto_reload=False,
            finalize=self._say,
        )
        self._jinja.filters.update(self._filters())
        self._jinja.tests["own"] = self.is_own
        del self._jinja.globals["lipsum"]
        if folder is not None:
            self._check(folder, list(ours))
        self._connectives = self._jinja.globals["connectives"] = self._read_connectives()

    def render(self, seed: int, **variables: object) -> str:
        with self._located():
            text = self._text(_MAIN, {**variables, _DICE: random.Random(seed)})
        if self._by_predicate and UNWORDED in text:
            cause = "a predicate's own file was passed over. Where `statement is own`, print"
            raise InputError(f"{cause} {{{{ statement }}}} whole, not its parts", self._folder)
        return text

    def file_of(self, predicate: str) -> str | None:
        return self._by_predicate.get(_key(predicate)) if self._by_predicate else None

    def is_own(self, statement: Statement) -> bool:
        """Whether the statement's predicate has a file of its own."""
        return len(statement.predicates) == 1 and bool(self.file_of(statement.predicates[0].name))

    def _text(self, name: str, variables: dict[str, object]) -> str:
        return _tidy(self._jinja.get_template(name).render(variables))

    def _part(self, context: Context, name: str, **variables: object) -> str:
        shared = {key: context[key] for key in ("scene", "factual", _DICE) if key in context}
        return self._text(name, shared | variables)

    @jinja2.pass_context
    def _say(self, context: Context, value: object) -> object:
        """A part of the plan prints by its template."""
        match value:
            case Statement(predicates=[only]) if self.is_own(value):
                ends = {"subject": value.subject, "object": only.object}
                return self._part(context, str(self.file_of(only.name)), **ends)
            case Statement():
                return self._part(context, "parts/clause.j2", statement=value)
            case Predicate():
                return self._part(context, "parts/predicate.j2", predicate=value)
            case Mention():
                return self._part(context, "parts/mention.j2", mention=value)
            case Reference():
                return self._list_words(context, value.mentions)
            case Setting():
                return f"{value.preposition} {self._say(context, value.place)}"
        return value

    @jinja2.pass_context
    def _list_words(
        self,
        context: Context,
        items: Iterable[object],
        conjunction: str | None = None,
        comma: bool = False,
    ) -> str:
        words = (str(self._say(context, item)) for item in items)
        conjunction = self._connectives.nouns if conjunction is None else conjunction
        return english.join(words, conjunction=conjunction, comma=comma)

    @jinja2.pass_context
    def _numbered(self, context: Context, mention: Mention) -> str:
        """The mention's number, with each ordinal as `ordinal.j2` has it."""
        numbers = {english.ordinal(number): number for number in mention.ordinals}
        if not numbers:
            return mention.number
        return re.sub(
            rf"\b(?:{'|'.join(sorted(numbers, key=len, reverse=True))})\b",
            lambda word: self._part(context, "parts/ordinal.j2", number=numbers[word[0]]),
            mention.number,
        )

    def _filters(self) -> dict[str, Callable[..., Any]]:
        def on_text(function: Callable[..., str]) -> Callable[..., str]:
            """Mentions and statements are as good as their text."""
            return jinja2.pass_context(
                lambda context, value, *more: function(str(self._say(context, value)), *more)
            )

        return {
            "article": on_text(english.article),
            "counted": lambda noun, count, modifiers=(): english.counted(
                count, str(noun), modifiers
            ),
            "indefinite": on_text(english.indefinite),
            "list_words": self._list_words,
            "modified": on_text(english.modified),
            "number_word": english.number_word,
            "numbered": self._numbered,
            "ordinal": english.ordinal,
            "plural": on_text(english.plural),
            # Jinja's own would give another text on every run.
            "random": _vary,
            "sentence": on_text(english.sentence),
            "vary": _vary,
        }

    def _read_connectives(self) -> SimpleNamespace:
        def set_in(name: str) -> dict[str, str]:
            found = vars(self._jinja.get_template(name).module)
            return {key: str(word) for key, word in found.items() if not key.startswith("_")}

        ours = set_in("our connectives")
        with self._located():
            theirs = set_in(_CONNECTIVES) if _CONNECTIVES in self._theirs else ours
        if not theirs or theirs.keys() - ours.keys():
            wrong = (
                f"{min(theirs.keys() - ours.keys())!r} is no connective"
                if theirs
                else "it sets nothing"
            )
            advice = f'Write {{% set NAME = "word" %}} for any of: {", ".join(ours)}.'
            raise InputError(f"{wrong}. {advice}", self._theirs[_CONNECTIVES])
        return SimpleNamespace(**ours | theirs)

    def _check(self, folder: Path, ours: list[str]) -> None:
        from jinja2.meta import find_referenced_templates

        advice = (
            f"To replace one of ours, use its name: {', '.join(ours)}. "
            f"To word one predicate, write {_PREDICATES}NAME.j2."
        )
        if not self._theirs:
            raise InputError(f"the folder holds no templates. {advice}", folder)
        used: set[str | None] = {*ours, *self._by_predicate.values()}
        for name, path in self._theirs.items():
            with self._located(path):
                self._jinja.get_template(name)
                source = _Loader(self._files).get_source(self._jinja, name)[0]
                found = find_referenced_templates(self._jinja.parse(source))
                used.update(other and other.lower() for other in found)
        # None stands for a name that is worked out while rendering, which could be any.
        if None not in used and (unused := sorted(self._theirs.keys() - used)):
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
            from traceback import walk_tb

            # Jinja gives each template's frames its file name and line number.
            frames = [(f.f_code.co_filename, n) for f, n in walk_tb(error.__traceback__)]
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


@jinja2.pass_context
def _vary(context: Context, choices: Sequence[object]) -> object:
    """One of the choices, drawn alike each time that the same scene is told."""
    if _DICE not in context:
        raise jinja2.TemplateRuntimeError("a macro that uses vary must be imported 'with context'")
    return context[_DICE].choice(choices)


def _tidy(text: str) -> str:
    return _SPACE_BEFORE_STOP.sub("", " ".join(text.split()))


def _key(predicate: str) -> str:
    """The same for `birthPlace`, `dbo:birthPlace`, and a file named `birth_place`."""
    return "".join(facts.predicate_words(predicate)).casefold()


def _files_in(folder: Path, prefix: str = "") -> dict[str, Path]:
    """The folder's templates, by the name that includes them."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except FileNotFoundError:
        raise InputError("no such folder of templates", folder) from None
    except NotADirectoryError:
        raise InputError("this is a file; give the folder that holds it", folder) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", folder) from None
    found = {}
    for path in paths:
        name = path.name.lower().removesuffix(".gz")
        if name.endswith(".j2"):
            found[prefix + name] = path
        elif name in _FOLDERS and not prefix and path.is_dir():
            found |= _files_in(path, f"{name}/")
    return found


class _Loader(jinja2.BaseLoader):
    """Loads the listed files and no others, so that no include can leave the folder."""

    def __init__(self, files: dict[str, Path]) -> None:
        self._files = files

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        path = self._files.get(template.lower())
        if path is None:
            raise jinja2.TemplateNotFound(template, f"there is no template named {template!r}")
        return _without_curly_quotes(environment, read_text(path)), str(path), None

    def load(self, environment: jinja2.Environment, name: str, globals: Any = None) -> Any:
        path = self._files.get(name.lower())
        if not (path and path.is_relative_to(_BUILT_IN)):
            return super().load(environment, name, globals)
        code: Any = _Compiled(environment, name, path).get_code(name)
        return environment.template_class.from_code(environment, code, globals or {})


class _Compiled(SourceFileLoader):
    """Has Python keep the code of our own templates in `__pycache__`, as it does a module's."""

    def __init__(self, environment: jinja2.Environment, name: str, path: Path) -> None:
        super().__init__(name, str(path))
        self._environment = environment

    def source_to_code(self, data: Any, path: Any) -> Any:  # type: ignore[override]
        return self._environment.compile(data.decode(), self.name, path)

    def path_stats(self, path: str) -> dict[str, Any]:
        # The code also depends on Jinja, and on the settings in this file.
        changed = sum(Path(file).stat().st_mtime for file in (path, __file__, jinja2.__file__))
        return {**super().path_stats(path), "mtime": changed}


def _without_curly_quotes(environment: jinja2.Environment, source: str) -> str:
    """Undo a word processor's quotes, unless they stand inside a string that they would end."""
    straight = straighten(source)
    if straight != source:
        try:
            environment.parse(straight)
        except jinja2.TemplateSyntaxError:
            return source
    return straight
