"""The classes that a plugin extends: Generator, Planner, Metric and Reader."""

from __future__ import annotations

from abc import ABC
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar, cast

from nlgkit.errors import PluginError, interruptible
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from nlgkit.discourse import Plan
    from nlgkit.eval.synonyms import Synonyms
    from nlgkit.facts import Phrases

Need = Literal["references", "scenes", "boxes"]
T = TypeVar("T")


class Generator:
    """Give it a `name` and `generate`. The constructor's typed keywords are its options.

    One that works better on many scenes at once sets `batch_size` and defines `generate_batch`.
    """

    name: ClassVar[str]
    #: Whether it competes when the user names no generator.
    default: ClassVar[bool] = True
    #: How many scenes `generate_batch` is given at once.
    batch_size: int = 1

    def generate(self, scene: Scene) -> str:
        """The text for one scene."""
        if type(self).generate_batch is Generator.generate_batch:
            raise PluginError(f"{type(self).__name__} must define generate(self, scene)")
        [result] = self.generate_batch([scene])
        if isinstance(result, Exception):
            raise result
        return result

    def generate_batch(self, scenes: Sequence[Scene]) -> Sequence[str | Exception]:
        """One result a scene, in order. An exception in a scene's place fails that scene alone."""
        return [self.generate(scene) for scene in scenes]

    def run_facts(self) -> Mapping[str, int | str]:
        """For the report, by label: running counts, as of tokens, and texts such as a revision."""
        return {}


class Planner:
    """Give it a `name` and `plan`. It decides what is said, and which facts share a sentence."""

    name: ClassVar[str]

    def plan(self, scene: Scene, phrases: Phrases) -> Plan:
        """The plan of one scene's text. `phrases` says how predicates and names are worded."""
        raise PluginError(f"{type(self).__name__} must define plan(self, scene, phrases)")

    def plans(self, scene: Scene, phrases: Phrases) -> Iterable[Plan]:
        """`plan`, and then any others that would do, for a realizer that ranks them."""
        return [self.plan(scene, phrases)]


class Undefined(Exception):
    """Raised by a metric that has no value on these items. The message says why."""


@dataclass(frozen=True)
class Item:
    """What one text is judged against. `objects` holds the labels of the photo's true boxes."""

    id: str
    references: tuple[str, ...] = ()
    scene: Scene | None = None
    objects: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Corpus:
    """The items of a run, with the run's tokenizer and synonyms."""

    items: tuple[Item, ...]
    #: The tokenizer's name, for signatures.
    tokenizer: str
    #: Splits a text into words, and remembers the answer.
    tokens: Callable[[str], tuple[str, ...]]
    #: Loads the synonym table on first use.
    synonyms: Callable[[], Synonyms]
    #: Whether the run ignores case. `tokens` then gives lower case.
    lowercase: bool = False
    _kept: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, work: Callable[..., T], *arguments: Any) -> T:
        """`work(corpus, *arguments)`, done once however many metrics and systems ask for it."""
        key = (work, arguments)
        if key not in self._kept:
            self._kept[key] = work(self, *arguments)
        return cast(T, self._kept[key])


class Metric:
    """Give it a `name` and `score`. The constructor's typed keywords are its options.

    A metric that is no mean over items, such as BLEU, overrides `statistics` and `combine`
    instead. Either way it gets intervals and paired tests, since only sums are resampled.
    """

    name: ClassVar[str]
    #: What every item must have. Without it the score is undefined, and says so.
    needs: ClassVar[tuple[Need, ...]] = ("references",)
    higher_is_better: ClassVar[bool] = True
    #: Whether it runs when the user names no metric.
    default: ClassVar[bool] = True

    def score(self, text: str, item: Item) -> float | None:
        """One text's score as it is to be shown, or None to leave the item out of the mean."""
        raise NotImplementedError("a metric defines score(), or statistics() and combine()")

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> ArrayLike:
        """One row of numbers an item, all of one length, which make sense when added up."""
        rows = []
        for text, item in zip(texts, corpus.items, strict=True):
            with interruptible(f"on item {item.id!r}"):
                value = self.score(text, item)
            rows.append((0.0, 0.0) if value is None else (value, 1.0))
        return rows

    def combine(self, totals: Sequence[float]) -> float:
        """The score of any set of items, from the sum of their rows."""
        total, count = totals
        if not count:
            raise Undefined("no item has a value")
        return total / count

    def combine_item(self, row: Sequence[float]) -> float:
        """One item's own score, from its row. By default, that of a set of one."""
        return self.combine(row)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        """Everything that changes the score, for its signature. By default, the options."""
        from inspect import signature

        options = signature(type(self)).parameters
        return {name: getattr(self, name) for name in options if hasattr(self, name)}


class SetMetric(Metric):
    """A metric that is no sum over items, such as distinct-n. Give it a `name` and `score_set`.

    Its intervals and tests come from random halves of the items, since a bootstrap repeats some.
    """

    def parts(self, texts: Sequence[str], corpus: Corpus) -> Sequence[Any]:
        """What `score_set` needs of each item, worked out once. By default, its text."""
        return texts

    def score_set(self, parts: Sequence[Any]) -> float:
        """The score of any of the items together, as it is to be shown."""
        raise NotImplementedError("a SetMetric defines score_set(self, parts)")


class Reader(ABC):
    """Give it a `name`, its `suffixes` or `recognizes`, and `read`, `references` or `outputs`."""

    name: ClassVar[str]
    suffixes: ClassVar[Sequence[str]] = ()
    #: The tokenizer that this format's users score with, where it is not `caption`.
    tokenize: ClassVar[str | None] = None

    def recognizes(self, path: Path) -> bool:
        """Whether this file or folder is in its format. With `suffixes`, only those are offered."""
        return True

    def read(self, path: Path) -> Iterable[Scene]:
        """The file's scenes, each with an id of its own."""
        raise PluginError(f"{type(self).__name__} must define read(self, path)")

    def references(self, path: Path) -> Mapping[str, Sequence[str]] | None:
        """People's texts by item id, for a format that carries them."""
        return None

    def outputs(self, path: Path) -> Mapping[str, str] | Iterable[str] | None:
        """A system's text for each item, by id or in order, for a format that carries them."""
        return None
