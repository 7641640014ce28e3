"""Noun phrases, in parts for a realizer and as text for a template."""

from __future__ import annotations

from dataclasses import dataclass

from nlgkit import english
from nlgkit.scene import Entity


@dataclass(frozen=True)
class Mention:
    """One noun phrase, such as `the` `first two` `pairs of` `red` `skis`, for its entities.

    `new` marks the first mention of a thing or stuff. `noun` is inflected already, and may be
    a name or `itself`.
    """

    entities: tuple[Entity, ...]
    noun: str
    determiner: str = ""
    number: str = ""
    unit: str = ""
    modifiers: tuple[str, ...] = ()
    plural: bool = False
    new: bool = False
    #: Whether it stands for people; None where we cannot tell.
    person: bool | None = None

    def __str__(self) -> str:
        unit = f"{self.unit} of" if self.unit else ""
        words = (self.determiner, self.number, unit, *english.adjectives(self.modifiers), self.noun)
        return " ".join(filter(None, words))


@dataclass(frozen=True)
class Reference:
    """Mentions joined by `and`. `pronoun` is `it` or `they` where nothing else could be meant."""

    mentions: tuple[Mention, ...]
    pronoun: str | None = None

    @property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(entity for mention in self.mentions for entity in mention.entities)

    @property
    def plural(self) -> bool:
        return len(self.mentions) > 1 or self.mentions[0].plural

    @property
    def relative_pronoun(self) -> str | None:
        """`who` or `which`; None where we cannot tell whether people are meant."""
        answers = {mention.person for mention in self.mentions}
        return "who" if answers == {True} else "which" if answers == {False} else None

    def __str__(self) -> str:
        return english.join(map(str, self.mentions))
