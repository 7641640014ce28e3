"""A text read beside its scene: where it has each name and value, and its words in one spelling.

An entailment model takes "2.4 million" for another number than 2400000, and reads lower-cased or
tokenised text less well. So it is shown the scene's own spelling of whatever matches exactly.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from nlgkit import Entity, Scene
from nlgkit.english.splitting import split
from nlgkit.eval.clauses import Span, sentence_spans
from nlgkit.eval.grounding import STEM, NameFinder, listed, read
from nlgkit.eval.statements import Assertion, as_sentence, assertions, called
from nlgkit.facts import predicate_words
from nlgkit.facts.values import find, sort_of
from nlgkit.formats.text import straighten

# The spaces that a tokenizer adds, and all but one of several.
_ADDED = re.compile(
    r"(?<=\s)\s+|\s(?=[,.;:!?)%]|' ?s\b|n ?' ?t\b)|(?<=[(£$€])\s|(?<=\d ,)\s(?=\d{3}\b)"
    r"|(?<=\b[^\W\d] \.)\s(?=[^\W\d] \.)|(?<=')\s(?=[st]\b)|(?<=\d)\s(?=- \d)|(?<=\d -)\s(?=\d)"
)
_PARTED = re.compile(r"(\d+) ?\.( )(\d+)")
_JOINING = frozenset({"a", "an", "and", "the"})
_EMPTY = frozenset(listed("empty"))


class Passage:
    def __init__(self, written: str, scene: Scene, window: int) -> None:
        #: How many words a premise may have, so that it and a sentence fit the model's `window`.
        self.room = window // 4
        nouns = " ".join(entity.noun for entity in scene.entities)
        dropped = {at for found in _ADDED.finditer(written) for at in range(*found.span())}
        dropped |= {m.start(2) for m in _PARTED.finditer(written) if f"{m[1]}.{m[3]}" in nouns}
        self._origins = [at for at in range(len(written)) if at not in dropped]
        #: Without a tokenizer's spaces. Every span is in this text.
        self.text = "".join((straighten(written[at]) or " ")[0] for at in self._origins)
        self.assertions = assertions(scene)
        self.names = NameFinder(self.text)
        ends = (e for a in self.assertions for e in (a.subject, a.object) if e)
        self._entities = {entity.noun: entity for entity in ends}

        names = [span for span, _ in self.mentions]
        self.sentences = sentence_spans(self.text, names, max(1, self.room // 2))

    def has(self, entity: Entity) -> bool | None:
        """Whether the text has it. None where only the model can tell, as of a word's synonym."""
        if self.places(entity) or self.names.mentions(entity):
            return True
        if entity.kind in ("thing", "stuff") or (
            sort_of(entity.noun) == "other" and called(entity).islower()
        ):
            return None
        # Half of a name may do, as a surname does. Half of a date or a number will not.
        return (
            None if sort_of(entity.noun) == "other" and self.names.share(entity) >= 0.5 else False
        )

    def is_bare(self, start: int, end: int) -> bool:
        """Whether a stretch only lists the scene's nouns, names and values."""
        return _JOINING.issuperset(split(self.besides_names(start, end).lower(), parts=True))

    def told(self, sentences: Sequence[Span]) -> str:
        return " ".join(as_sentence(self.words(*span)) for span in sentences)

    def fits(self, sentences: Sequence[Span]) -> bool:
        return sum(len(self.text[a:b].split()) for a, b in sentences) <= self.room

    def windows(self, sentences: Sequence[Span], fact: Assertion) -> list[str]:
        """The whole text, or if it is too long, the few stretches with most of the fact's words."""
        if self.fits(sentences):
            return [self.told(sentences)] if sentences else []
        wanted = stems(" ".join(fact.fact[1:] or fact.fact))
        shared = [len(wanted & stems(self.text[a:b])) for a, b in sentences]
        best = sorted(range(len(sentences)), key=lambda at: -shared[at])[:3]
        return [self.told([sentences[n] for n in sorted({0, max(at - 1, 0), at})]) for at in best]

    def places(self, entity: Entity) -> list[Span]:
        return self._places[entity.noun]

    def worded(self, fact: Assertion) -> list[str]:
        """The fact's sentences, with its names as `words` gives them."""
        return fact.sentences(self._spelling(fact.subject), self._spelling(fact.object))

    def _spelling(self, entity: Entity | None) -> str:
        if entity and entity.kind in ("name", "value") and (places := self.places(entity)):
            return self._respelt(entity, places[0])
        return called(entity)

    def words(self, start: int, end: int) -> str:
        """A stretch as a sentence, with the names and values as the scene spells them."""
        pieces = []
        for (a, b), entity in self.mentions:
            if start <= a and b <= end:
                pieces += [self.text[start:a], self._respelt(entity, (a, b))]
                start = b
        return " ".join("".join([*pieces, self.text[start:end]]).split())

    def besides_names(self, start: int, end: int) -> str:
        """What is left of a stretch without the scene's names and values."""
        letters = list(self.text[start:end])
        for a, b in chain.from_iterable(self._places.values()):
            if a < end and b > start:
                first, last = max(a, start) - start, min(b, end) - start
                letters[first:last] = " " * (last - first)
        return "".join(letters)

    def as_written(self, start: int, end: int) -> Span:
        return self._origins[start], self._origins[end - 1] + 1

    @cached_property
    def mentions(self) -> list[tuple[Span, Entity]]:
        """Of names and values, in order. Of two that overlap, the longer."""
        named = (e for e in self._entities.values() if e.kind in ("name", "value"))
        found = [(span, entity) for entity in named for span in self.places(entity)]
        kept, taken = [], set[int]()
        for span, entity in sorted(found, key=lambda pair: pair[0][0] - pair[0][1]):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                kept.append((span, entity))
        return sorted(kept, key=lambda pair: pair[0])

    @cached_property
    def _places(self) -> dict[str, list[Span]]:
        things = {e.noun for e in self._entities.values() if e.kind in ("thing", "stuff")}
        terms = read(self.text, things) if things else []

        def search(entity: Entity) -> Iterator[Span]:
            if entity.noun in things:
                yield from (term[:2] for term in terms if entity.noun in term.meaning.nouns)
            else:
                yield from find(self.text, entity.noun) or self.names.amounts(entity)

        return {noun: list(search(entity)) for noun, entity in self._entities.items()}

    def _respelt(self, entity: Entity, span: Span) -> str:
        own, usual = self.text[slice(*span)], called(entity)
        sort = sort_of(entity.noun)
        if sort == "measure" and not re.search(r"[^\d.,\s]", own):
            return own  # the text has another unit, or none, and that is for the model to judge
        if sort != "other" or _letters(own) == _letters(usual):
            return usual
        # "Wheeler" for "Wheeler, Texas".
        return usual[: len(own)] if usual.lower().startswith(own.lower()) else own


@lru_cache(maxsize=2**14)
def stems(text: str) -> frozenset[str]:
    """The starts of the words that carry its sense."""
    words = (word.lower() for word in split(" ".join(predicate_words(text)), parts=True))
    return frozenset(word[:STEM] for word in words if word not in _EMPTY)


def _letters(text: str) -> int:
    """A match has the name's letters, whatever their accents, so their number tells it is whole."""
    return sum(map(str.isalnum, text))
