"""The meaning that generators put into words: entities, their modifiers, and relations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from nlgkit.errors import InputError, unknown

Kind = Literal["thing", "stuff", "name", "value"]
Box = tuple[float, float, float, float]

KINDS: tuple[Kind, ...] = get_args(Kind)
# Far above any photo or fact sheet, and low enough that every generator answers in seconds.
MAX_ENTITIES = 1_000
MAX_RELATIONS = 10_000


@dataclass(frozen=True)
class Entity:
    """A countable `thing`, uncountable `stuff`, a proper `name` or a literal `value`."""

    id: str
    noun: str
    modifiers: tuple[str, ...] = ()
    kind: Kind = "thing"
    box: Box | None = None
    score: float | None = None

    def __post_init__(self) -> None:
        if not self.noun.strip():
            raise InputError(f"entity {self.id!r} has an empty noun")
        if self.kind not in KINDS:
            raise InputError(f"entity {self.id!r}: {unknown('kind', str(self.kind), KINDS)}")
        if isinstance(self.modifiers, str):
            raise InputError(f"entity {self.id!r}: modifiers must be a list of words, not a text")
        # Lists become tuples, so that no generator can change what the next one sees.
        object.__setattr__(self, "modifiers", tuple(self.modifiers))
        if self.box is not None:
            object.__setattr__(self, "box", tuple(self.box))


@dataclass(frozen=True)
class Relation:
    """`subject` and `object` are entity ids; `predicate` is `on`, `birthPlace` or the like."""

    subject: str
    predicate: str
    object: str
    score: float | None = None

    def __post_init__(self) -> None:
        if not self.predicate.strip():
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
        object.__setattr__(self, "entities", tuple(self.entities))
        object.__setattr__(self, "relations", tuple(self.relations))
        if self.size is not None:
            object.__setattr__(self, "size", tuple(self.size))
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
