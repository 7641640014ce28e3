"""The meaning that generators put into words: entities, their modifiers, and relations."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

from nlgkit.errors import InputError, unknown

Kind = Literal["thing", "stuff", "name", "value"]
Box = tuple[float, float, float, float]

KINDS: tuple[Kind, ...] = get_args(Kind)
# Far above any photo or fact sheet, and low enough that every generator answers in seconds.
MAX_ENTITIES = 1_000
MAX_RELATIONS = 10_000
#: The noun of a subject that has no name, such as a record without a column of names.
NAMELESS = "[ITEM]"
# Not "NA" or "none", which may be Namibia or a true answer.
_MISSING = re.compile(r"(?i)|null|#?n/a|<na>|[-–—]+|(?-i:NaN|nan|NaT|\\N)|\[\]")


@dataclass(frozen=True)
class Entity:
    """A countable `thing`, uncountable `stuff`, a proper `name` or a literal `value`.

    `subtype` is a narrower name for the `noun`, as `sailboat` is for `boat`. `action` is what it
    is doing, in the words that follow `is`: `sleeping`, `parked`, `taking off`.
    """

    id: str
    noun: str
    modifiers: tuple[str, ...] = ()
    kind: Kind = "thing"
    box: Box | None = None
    score: float | None = None
    subtype: str | None = None
    action: str | None = None

    @property
    def narrowest(self) -> str:
        """What a text calls it: its subtype, or else its noun."""
        return self.subtype or self.noun

    def __post_init__(self) -> None:
        _settle(self, id=_id(self.id), score=_score(self.score))
        for name, words in (("subtype", self.subtype), ("action", self.action)):
            if words is not None and not _has_words(words):
                raise InputError(f"entity {self.id!r}: its {name} must be words, not {words!r}")
        if not _has_words(self.noun):
            raise InputError(f"entity {self.id!r} has an empty noun, or one that is no text")
        if self.kind not in KINDS:
            raise InputError(f"entity {self.id!r}: {unknown('kind', str(self.kind), KINDS)}")
        modifiers = _all(str, self.modifiers, f"entity {self.id!r}: modifiers")
        _settle(self, modifiers=modifiers, box=_numbers(self.box, 4, "a box"))


@dataclass(frozen=True)
class Relation:
    """`subject` and `object` are entity ids; `predicate` is `on`, `birthPlace` or the like."""

    subject: str
    predicate: str
    object: str
    score: float | None = None

    def __post_init__(self) -> None:
        _settle(self, subject=_id(self.subject), object=_id(self.object), score=_score(self.score))
        if not _has_words(self.predicate):
            raise InputError(f"the relation of {self.subject!r} has an empty predicate")


@dataclass(frozen=True)
class Scene:
    """The facts of one photo or one entry. `precision` says how the networks ran, if any did."""

    id: str
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    image: str | None = None
    size: tuple[int, int] | None = None
    precision: str | None = None

    def __post_init__(self) -> None:
        _settle(
            self,
            id=_id(self.id),
            entities=_all(Entity, self.entities, "a scene's entities"),
            relations=_all(Relation, self.relations, "a scene's relations"),
            size=_numbers(self.size, 2, "a size"),
        )
        self._check()

    def entity(self, id: str) -> Entity:
        """The entity that a relation points at."""
        return self._by_id[id]

    def triples(self) -> tuple[tuple[Entity, str, Entity], ...]:
        """Each relation as (subject, predicate, object), with the entities looked up."""
        return tuple(
            (self.entity(r.subject), r.predicate, self.entity(r.object)) for r in self.relations
        )

    def unrelated(self) -> tuple[Entity, ...]:
        """The entities that take part in no relation."""
        related = {id for r in self.relations for id in (r.subject, r.object)}
        return tuple(entity for entity in self.entities if entity.id not in related)

    @cached_property
    def _by_id(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.entities}

    def _check(self) -> None:
        for what, count, limit in (
            ("entities", len(self.entities), MAX_ENTITIES),
            ("relations", len(self.relations), MAX_RELATIONS),
        ):
            if count > limit:
                raise InputError(f"scene {self.id!r} has {count:,} {what}; the limit is {limit:,}")
        seen: set[str] = set()
        for entity in self.entities:
            if entity.id in seen:
                raise InputError(f"scene {self.id!r} has two entities with the id {entity.id!r}")
            seen.add(entity.id)
        for relation in self.relations:
            for id in (relation.subject, relation.object):
                if id not in seen:
                    raise InputError(f"scene {self.id!r}: {unknown('entity', id, seen)}")


def in_brief(entity: Entity) -> str:
    """All its words, for a list of facts: `white sailboat (docked)`."""
    doing = f" ({entity.action})" if entity.action else ""
    return " ".join((*entity.modifiers, entity.narrowest)) + doing


def is_missing(value: str) -> bool:
    """Whether a value only marks the lack of one: `null`, `NaN`, `N/A`, a dash."""
    return bool(_MISSING.fullmatch(value.strip()))


def is_placeholder(noun: str) -> bool:
    """Whether a noun only stands for a subject without a name, as DART's `[TABLECONTEXT]` does."""
    return noun in (NAMELESS, "[TABLECONTEXT]")


def _settle(frozen: object, /, **fields: object) -> None:
    """Callers pass lists, integer ids and numpy's numbers; we keep what is immutable and JSON."""
    vars(frozen).update(fields)


def _has_words(text: object) -> bool:
    return isinstance(text, str) and bool(text.strip())


def _id(value: object) -> str:
    if not (isinstance(value, str) or hasattr(value, "__index__")):
        raise InputError(f"an id must be a text or a whole number, not {value!r}")
    return str(value)


def _all(kind: type, items: object, what: str) -> tuple[Any, ...]:
    found = tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else None
    if found is None or not all(isinstance(item, kind) for item in found):
        raise InputError(f"{what} must be a list of {'words' if kind is str else kind.__name__}")
    return found


def _numbers(values: Any, count: int, what: str) -> tuple[float, ...] | None:
    if values is None:
        return None
    try:
        found = tuple(int(v) if hasattr(v, "__index__") else float(v) for v in values)
    except (TypeError, ValueError):
        found = ()
    if len(found) != count or not all(abs(value) < math.inf for value in found):
        raise InputError(f"{what} must be {count} finite number{'s' * (count > 1)}: {values!r}")
    return found


def _score(value: object) -> float | None:
    found = _numbers(None if value is None else [value], 1, "a score")
    return found[0] if found else None
