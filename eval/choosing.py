"""Gets a scoring run ready: the items with their tokenizer and synonyms, and the metrics."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NoReturn

from nlgkit.errors import PLUGIN_FAULTS, PluginError, UsageError
from nlgkit.eval.measuring import any_item_has
from nlgkit.eval.synonyms import SynonymSource, load_synonyms
from nlgkit.eval.tokenize import tokenizer
from nlgkit.plugin.base import Corpus, Item, Metric
from nlgkit.plugin.options import options_of, parse_spec
from nlgkit.plugin.registry import Registry

MetricLike = str | Metric | type[Metric]


def make_corpus(
    items: Iterable[Item], tokenize: str = "caption", synonyms: SynonymSource = None
) -> Corpus:
    """Drops blank references. Reads a user's synonyms at once, so that a bad file fails early."""
    table = load_synonyms(synonyms) if synonyms else None
    kept = tuple(
        item
        if all(map(str.strip, item.references))
        else replace(item, references=tuple(filter(str.strip, item.references)))
        for item in items
    )
    return Corpus(kept, tokenize, tokenizer(tokenize), lambda: table or load_synonyms())


def choose_metrics(
    registry: Registry, choices: MetricLike | Iterable[MetricLike] | None, corpus: Corpus
) -> dict[str, Metric]:
    """The metrics named, by label; or, with none named, the default ones that the items allow."""
    named = (
        [choices] if isinstance(choices, str | Metric) or callable(choices) else [*(choices or ())]
    )
    wanted = named or [name for name, cls in registry.metrics.items() if _is_default(cls, corpus)]
    chosen: dict[str, Metric] = {}
    for choice in (c for at, c in enumerate(wanted) if c not in wanted[:at]):
        label, metric = _start(registry, choice, asked=bool(named))
        if chosen.setdefault(label, metric) is not metric:
            raise UsageError(f"two metrics are called {label!r}; name one, as in LABEL={label}")
    # Hallucination is measured against true boxes too, where there are any.
    if "hallucination" in chosen and any_item_has(["boxes"], corpus):
        for name in ("chair-s", "chair-i"):
            chosen.setdefault(*registry.metric(name))
    return chosen


class _Broken(Metric):
    """Stands in for a metric that could not start, so that it is reported and the rest go on."""

    needs = ()

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def settings(self, corpus: Corpus) -> NoReturn:
        raise self._error


def _is_default(cls: type[Metric], corpus: Corpus) -> bool:
    if not cls.default or any(option.required for option in options_of(cls).values()):
        return False
    try:
        # One that only some items lack the means for stays in, to say which.
        return any_item_has(cls.needs, corpus)
    except PLUGIN_FAULTS:
        return True  # it fails again when it runs, and is reported then


def _start(registry: Registry, choice: MetricLike, asked: bool) -> tuple[str, Metric]:
    try:
        return registry.metric(choice)
    except PLUGIN_FAULTS as error:
        if asked and not isinstance(error, PluginError):
            raise
        label = parse_spec(choice).label if isinstance(choice, str) else getattr(choice, "name", "")
        return label or repr(choice), _Broken(error)
