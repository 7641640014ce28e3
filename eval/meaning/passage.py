"""A text read beside its scene: where it has each name and value, and its words in one spelling.

An entailment model takes "2.4 million" for another number than 2400000, and reads lower-cased or
tokenised text less well. So it is shown the scene's own spelling of whatever matches exactly.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, product

from nlgkit import Entity, Scene
from nlgkit.english import classes, number_word
from nlgkit.english.splitting import split
from nlgkit.eval.grounding import STEM, NameFinder, Span, listed, name_keys, read
from nlgkit.eval.meaning.clauses import sentence_spans
from nlgkit.eval.meaning.statements import Assertion, as_sentence, assertions, called
from nlgkit.facts import predicate_words
from nlgkit.facts.values import find, sort_of
from nlgkit.formats.text import straighten

# The spaces that a tokenizer adds, and all but one of several.
_ADDED = re.compile(
    r"(?<=\s)\s+|\s(?=[,.;:!?)%]|' ?s\b|n ?' ?t\b)|(?<=[(£$€])\s|(?<=\d ,)\s(?=\d{3}\b)"
    r"|(?<=\b[^\W\d] \.)\s(?=[^\W\d] \.)|(?<=')\s(?=[st]\b)|(?<=\d)\s(?=- \d)|(?<=\d -)\s(?=\d)"
)
_PARTED = re.compile(r"(\d+) ?\.( )(\d+)")
# How many places in a text are tried for one fact.
_MOST_PLACES = 3
_CAPITALISED = re.compile(r"\b[A-Z][\w-]*(?: [A-Z\d][\w-]*)*")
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
        case = str.lower if written.isupper() else str
        #: Without a tokenizer's spaces, or a shout's capitals. Every span is in this text.
        self.text = "".join(case(straighten(written[at]) or " ")[0] for at in self._origins)
        self.assertions = assertions(scene)
        self.is_of_things = all(fact.is_of_things for fact in self.assertions)
        answers = (fact.fact[-1].lower() for fact in self.assertions if fact.answer is not None)
        self._unrelating = _JOINING.union(answers)
        self.names = NameFinder(self.text)
        ends = (e for a in self.assertions for e in (a.subject, a.object) if e)
        self._entities = {entity.noun: entity for entity in ends}

        names = [span for span, _ in self.mentions]
        self.sentences = sentence_spans(self.text, names, max(1, self.room // 2))

    def has(self, entity: Entity) -> bool | None:
        """Whether the text has it. None where only the model can tell, as of a word's synonym."""
        if self.places(entity) or self.names.mentions(entity):
            return True
        if entity.kind in ("thing", "stuff") or _is_wording(entity):
            return None
        # Half of a name may do, as a surname does. Half of a date or a number will not.
        return (
            None if sort_of(entity.noun) == "other" and self.names.share(entity) >= 0.5 else False
        )

    def is_bare(self, start: int, end: int) -> bool:
        """Whether a stretch only lists the scene's nouns, names and values."""
        return self._unrelating.issuperset(
            split(self.besides_names(start, end).lower(), parts=True)
        )

    def told(self, sentences: Sequence[Span], letters: Mapping[str, str] | None = None) -> str:
        """With `letters` for some of the names."""
        return " ".join(as_sentence(self.words(*span, letters)) for span in sentences)

    def stretches(self, fact: Assertion) -> list[list[Span]]:
        """The few runs of sentences that may state the fact, each short enough for the model."""
        sentences = [s for s in self.sentences if not (fact.predicate and self.is_bare(*s))]
        about, holding = (self._holding(sentences, end) for end in (fact.subject, fact.object))
        if not holding:
            if self._fits(sentences):
                return [sentences] if sentences else []
            wanted = stems(" ".join(fact.fact[1:] or fact.fact))
            shared = [len(wanted & stems(self.text[a:b])) for a, b in sentences]
            holding = sorted(range(len(sentences)), key=lambda at: -shared[at])[:_MOST_PLACES]
        runs = []
        # A sentence without the subject's name needs those that lead to it from there.
        for at in sorted(holding, key=lambda at: at not in about)[:_MOST_PLACES]:
            named = max((n for n in about if n <= at), default=about[0] if about else 0)
            run = sentences[min(at, named) : max(at, named) + 1]
            runs.append(run if self._fits(run) else [run[0], run[-1]][: len(run)])
        return runs

    def named_at(self, entity: Entity) -> list[Span]:
        """The `places` of a name that lie within no longer one."""
        return [span for span, other in self.mentions if other.noun == entity.noun]

    def between(self, fact: Assertion) -> Span:
        """The shortest stretch from one of the fact's names to the other."""
        both = product(self.named_at(fact.subject), self.named_at(fact.object or fact.subject))
        return min(((min(a)[0], max(a)[1]) for a in both), key=lambda span: span[1] - span[0])

    def _holding(self, sentences: Sequence[Span], entity: Entity | None) -> list[int]:
        places = (self.named_at(entity) or self.places(entity)) if entity else []
        return [n for n, (a, b) in enumerate(sentences) if any(a <= at < b for at, _ in places)]

    def _fits(self, sentences: Sequence[Span]) -> bool:
        return sum(len(self.text[a:b].split()) for a, b in sentences) <= self.room

    def places(self, entity: Entity) -> list[Span]:
        return self._places[entity.noun]

    def worded(self, fact: Assertion) -> list[str]:
        """The fact's sentences, with its names as `words` gives them."""
        return fact.sentences(self._spelling(fact.subject), self._spelling(fact.object))

    def _spelling(self, entity: Entity | None) -> str:
        if not entity or entity.kind not in ("name", "value"):
            return called(entity)
        if places := self.places(entity):
            return self._respelt(entity, places[0])
        return self._part_of(entity) or called(entity)

    def _part_of(self, entity: Entity) -> str:
        """Half a name or more, as "FC Koln" is of "1. FC Köln". Not "Ann Smith" of "Ann Lee"."""
        if entity.kind != "name" or sort_of(entity.noun) != "other":
            return ""
        wanted, best = set(name_keys(called(entity))), ""
        for run in _CAPITALISED.finditer(self.besides_names(0, len(self.text))):
            keys = set(name_keys(run[0]))
            if keys <= wanted and 2 * len(keys) >= len(wanted) > 0 and len(run[0]) > len(best):
                best = run[0]
        return best

    def words(self, start: int, end: int, letters: Mapping[str, str] | None = None) -> str:
        """A stretch as a sentence, with the names and values as the scene spells them."""
        pieces = []
        for (a, b), entity in self.mentions:
            if start <= a and b <= end:
                letter = letters and letters.get(entity.noun)
                pieces += [self.text[start:a], letter or self._respelt(entity, (a, b))]
                start = b
        text = " ".join("".join([*pieces, self.text[start:end]]).split())
        return re.sub(r"\w+(?:[.,]\d+)*", lambda word: self._usual.get(word[0], word[0]), text)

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
    def _usual(self) -> dict[str, str]:
        """Words as the facts' sentences spell them. To the model, "nasa" contradicts "NASA"."""
        if self.is_of_things:
            return {str(count): number_word(count) for count in range(1, 11)}
        words = (word for fact in self.assertions for word in predicate_words(fact.predicate))
        return {w.lower(): w for w in words if w.isupper() and w.lower() not in _EMPTY}

    @cached_property
    def _places(self) -> dict[str, list[Span]]:
        things = {e.noun for e in self._entities.values() if e.kind in ("thing", "stuff")}
        subtypes = {e.subtype: e.noun for e in self._entities.values() if e.subtype}
        terms = read(self.text, things, subtypes=subtypes) if things else []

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


def _is_wording(entity: Entity) -> bool:
    """Ordinary words, as a table's "Deceased" is in spite of its capital, and so no name."""
    said = called(entity)
    is_state = said.lower().endswith("ed") and classes.is_adjective(said.lower())
    return sort_of(entity.noun) == "other" and (said.islower() or is_state)


def _letters(text: str) -> int:
    """A match has the name's letters, whatever their accents, so their number tells it is whole."""
    return sum(map(str.isalnum, text))
