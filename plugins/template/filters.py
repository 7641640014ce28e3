"""The filters that templates can use, beside Jinja's own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from jinja2 import TemplateRuntimeError, pass_context
from jinja2.runtime import Context

from nlgkit import english

# Not a name that a template can spell.
DICE = "random dice"


@pass_context
def _vary(context: Context, choices: Sequence[object]) -> object:
    """One of the choices, drawn alike each time that the same scene is told."""
    if DICE not in context:
        raise TemplateRuntimeError("a macro that uses vary must be imported 'with context'")
    return context[DICE].choice(choices)


def _list_words(items: Iterable[object], conjunction: str = "and", comma: bool = False) -> str:
    return english.join(map(str, items), conjunction=conjunction, comma=comma)


def _on_text(function: Callable[..., str]) -> Callable[..., str]:
    """Mentions and statements are as good as their text."""
    return lambda value, *arguments: function(str(value), *arguments)


FILTERS: dict[str, Callable[..., Any]] = {
    "article": _on_text(english.article),
    "counted": lambda noun, count, modifiers=(): english.counted(count, str(noun), modifiers),
    "indefinite": _on_text(english.indefinite),
    "list_words": _list_words,
    "modified": _on_text(english.modified),
    "number_word": english.number_word,
    "ordinal": english.ordinal,
    "plural": _on_text(english.plural),
    # Jinja's own would give another text on every run.
    "random": _vary,
    "sentence": _on_text(english.sentence),
    "vary": _vary,
}
