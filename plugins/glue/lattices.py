"""Which gluing words may stand in each gap. The language model chooses among them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nlgkit import Scene, english
from nlgkit.lm import Candidate, Decoder
from nlgkit.plugins.glue.content import Noun, Triple, loose_nouns, triples

_ARTICLES = ("a", "an", "the")
FUNCTION_WORDS = (
    *_ARTICLES,
    "and",
    "another",
    "are",
    "has",
    "is",
    "of",
    "some",
    "that",
    "there",
    "this",
)
# A longer list of loose nouns is hard to read.
_NOUNS_A_SENTENCE = 4
_NOTHING = "nothing to describe"


@dataclass(frozen=True)
class _Gap:
    """The runs of gluing words that are grammatical here."""

    runs: tuple[str, ...]
    before_name: bool = False


_Frame = list[_Gap | str]


@dataclass(frozen=True)
class Gluer:
    decoder: Decoder
    max_words: int
    grammar: bool

    def sentences(self, scene: Scene, n: int) -> list[list[Candidate]]:
        plans = [list(_relation_frames(t, opens=not at)) for at, t in enumerate(triples(scene))]
        loose = loose_nouns(scene)
        for at in range(0, len(loose), _NOUNS_A_SENTENCE):
            plans.append(list(_list_frames(loose[at : at + _NOUNS_A_SENTENCE])))
        return [self._best(frames, n) for frames in plans or [[[_Gap(("there is",)), _NOTHING]]]]

    def _best(self, frames: list[_Frame], n: int) -> list[Candidate]:
        lattices = [list(self._slots(frame)) for frame in frames[: None if self.grammar else 1]]
        # Where max_words leaves no grammatical way through, the gaps that it closed stay empty.
        usable = [slots for slots in lattices if all(slots)] or [list(filter(None, lattices[0]))]
        return [
            replace(candidate, text=english.sentence(re.sub(r" (?=,|'s\b)", "", candidate.text)))
            for candidate in self.decoder.best(*usable, n=n)
        ]

    def _slots(self, frame: _Frame) -> Iterator[tuple[str, ...]]:
        for part in frame:
            if isinstance(part, str):
                yield (part,)
            elif self.grammar:
                yield tuple(run for run in part.runs if len(run.split()) <= self.max_words)
            else:
                words = (w for w in FUNCTION_WORDS if not (part.before_name and w in _ARTICLES))
                yield from [("", *words)] * self.max_words


def _relation_frames(triple: Triple, *, opens: bool) -> Iterator[_Frame]:
    """One frame for each kind of sentence, so that none ends up with two main verbs."""
    subject, predicate, target = triple
    opening: _Frame = [_before(subject), subject.words]
    rest: _Frame = [predicate.words, _before(target), target.words]
    be = _be(subject.plural, predicate.past)
    if predicate.role == "attribute":
        owned = _before(target, _be(english.is_plural(predicate.words)))
        yield [*opening, _Gap(("'s",)), predicate.words, owned, target.words]
        if target.value and not english.is_plural(predicate.words):
            has = f"{'have' if subject.plural else 'has'} {english.article(predicate.words)}"
            yield [*opening, _Gap((has,)), predicate.words, _before(target, "of"), target.words]
    elif predicate.role == "verb":
        yield [*opening, _Gap(("",)), *rest]
    elif predicate.role == "state" or subject.known:
        yield [*opening, _Gap((be,)), *rest]
    else:
        yield [*opening, _Gap(("", be)), *rest]
        if opens:  # left to itself, the model starts nearly every sentence so
            yield [_existential(subject), subject.words, *rest]


def _list_frames(nouns: Sequence[Noun]) -> Iterator[_Frame]:
    first, *others = (replace(noun, definite=False) for noun in nouns)
    rest: _Frame = [first.words]
    for noun in others[:-1]:
        rest += [",", _before(noun), noun.words]
    for noun in others[-1:]:
        rest += [_before(noun, "and"), noun.words]
    yield [_before(first), *rest]
    yield [_existential(first), *rest]


def _be(plural: bool, past: bool = False) -> str:
    return (("is", "are"), ("was", "were"))[past][plural]


def _existential(noun: Noun) -> _Gap:
    return _before(replace(noun, definite=False), f"there {_be(noun.plural)}")


def _before(noun: Noun, lead: str = "") -> _Gap:
    determiners = {*noun.determiners, "the"} if noun.definite else noun.determiners
    return _Gap(tuple(sorted(f"{lead} {word}".strip() for word in determiners)), noun.name)
