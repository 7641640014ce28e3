"""A plan's content words, and the gluing words that may stand in each gap between them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Literal

from nlgkit import Entity, english, facts
from nlgkit.discourse import MainClause, Mention, Plan, Predicate, Reference, Statement
from nlgkit.lm import Candidate, Decoder, LanguageModel, load_model

_ARTICLES = ("a", "an", "the")
FUNCTION_WORDS = (
    *_ARTICLES,
    *("and", "another", "are", "has", "is", "of", "some", "that", "there", "this"),
)
_COPULAS = ("is", "are", "was", "were")
# A longer list of loose nouns is hard to read.
_NOUNS_A_SENTENCE = 4
# "Ann has the city Lima" is made of likely n-grams, and yet seldom what people would say.
_STILTED = 2.0
_NOTHING = "nothing to describe"


@dataclass(frozen=True)
class _Gap:
    """The runs of gluing words that are grammatical here."""

    runs: tuple[str, ...]
    before_name: bool = False
    #: In log10, how much likelier the model must find a way that has this gap.
    handicap: float = 0.0


# Content words, gaps, and choices among stretches that have the same content words.
_Frame = list["str | _Gap | tuple[_Frame, ...]"]


def in_own_words(phrases: facts.Phrases) -> facts.Phrases:
    """Phrases in which a predicate that was never learnt keeps its own words: `birth place`."""

    def wording(predicate: str, object: Entity) -> facts.Wording | None:
        if phrases.knows(predicate):
            return None
        # The rules end with their plainest wording.
        return phrases.wordings(predicate, object)[-1]

    return phrases.reworded(wording)


class Gluer:
    def __init__(self, model: Path | None, max_words: int, grammar: bool) -> None:
        self._model = model and load_model(model)
        self._decoder = cache(Decoder)
        self._max_words, self._grammar = max_words, grammar

    def sentences(self, plan: Plan, n: int, learnt: LanguageModel | None) -> list[list[Candidate]]:
        """`learnt` is the phrases' model, which takes the place of a shipped one."""
        if learnt and not self._model:
            decoder = Decoder(learnt)
        else:
            genre: Literal["prose", "captions"] = "prose" if plan.factual else "captions"
            decoder = self._decoder(self._model or load_model(shipped=genre))
        return [self._best(decoder, frame, n) for frame in _Framer(plan).sentences()]

    def wants_article(self, name: str) -> bool:
        """Settled before the search, since a mean over words would favour `the` before any name."""
        is_open = self._grammar and self._max_words > 0
        return is_open and (self._model or load_model(shipped="prose")).wants_article(name)

    def _best(self, decoder: Decoder, frame: _Frame, n: int) -> list[Candidate]:
        slots = self._slots(frame) if self._grammar else self._free_slots(frame)
        return [
            replace(candidate, text=english.sentence(re.sub(r" (?=,|'s\b)", "", candidate.text)))
            for candidate in decoder.best(slots, n=n)
        ]

    def _slots(self, frame: _Frame) -> list[Collection[str]]:
        """A gap that `max_words` leaves no grammatical way to fill stays empty."""
        slots: list[Collection[str]] = []
        for part in _closed_up(frame):
            if isinstance(part, str):
                slots.append((part,))
            elif isinstance(part, _Gap):
                slots.append(self._runs(part) or ("",))
            else:
                fitting = [way for way in part if self._fits(way)] or part[:1]
                slots.append(
                    {
                        " ".join(filter(None, words)): -sum(getattr(p, "handicap", 0) for p in way)
                        for way in fitting
                        for words in product(*self._slots(way))
                    }
                )
        return slots

    def _runs(self, gap: _Gap) -> tuple[str, ...]:
        return tuple(run for run in gap.runs if len(run.split()) <= self._max_words)

    def _fits(self, frame: _Frame) -> bool:
        return all(self._runs(part) for part in _closed_up(frame) if isinstance(part, _Gap))

    def _free_slots(self, frame: _Frame) -> list[tuple[str, ...]]:
        """As in the paper, any gluing word may stand in any gap."""
        slots: list[tuple[str, ...]] = []
        for part in _closed_up(_first_ways(frame)):
            if isinstance(part, _Gap):
                words = (w for w in FUNCTION_WORDS if not (part.before_name and w in _ARTICLES))
                slots += [("", *words)] * self._max_words
            else:
                slots.append((str(part),))
        return slots


def _first_ways(frame: _Frame) -> _Frame:
    return [
        p for part in frame for p in (_first_ways(part[0]) if isinstance(part, tuple) else [part])
    ]


def _closed_up(frame: _Frame) -> _Frame:
    """Gaps that meet are one gap, so that `max_words` holds for all that is between two words."""
    closed: _Frame = []
    for part in filter(None, frame):
        if isinstance(part, _Gap) and closed and isinstance(last := closed[-1], _Gap):
            runs = (f"{first} {second}".strip() for first in last.runs for second in part.runs)
            closed[-1] = _Gap(tuple(runs), part.before_name)
        else:
            closed.append(part)
    return closed


def _gap(*runs: str) -> _Gap:
    return _Gap(tuple(dict.fromkeys(runs)))


class _Framer:
    """Offers each gap what keeps the sentence grammatical and true, with no second main verb."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._kinds = Counter(english.spelling(entity.narrowest) for entity in plan.scene.entities)

    def sentences(self) -> list[_Frame]:
        plan = self._plan
        frames = [
            self._sentence(clauses, opens=not at) for at, clauses in enumerate(plan.sentences)
        ]
        loose = (*plan.opening, *plan.closing)
        starts = range(0, len(loose), _NOUNS_A_SENTENCE)
        lists = [self._list(loose[at : at + _NOUNS_A_SENTENCE]) for at in starts]
        frames = lists + frames if plan.opening and not plan.closing else frames + lists
        if plan.setting and frames:
            frames[0] = [
                plan.setting.preposition,
                *self._nouns([plan.setting.place]),
                ",",
                *frames[0],
            ]
        elif plan.setting:
            frames = [self._list([plan.setting.place])]
        return frames or [[_gap("there is"), _NOTHING]]

    def _list(self, mentions: Sequence[Mention]) -> _Frame:
        there = "there are" if mentions[0].plural else "there is"
        return [_gap("", there), *self._nouns(mentions, definite=False)]

    def _sentence(self, clauses: Sequence[MainClause], *, opens: bool) -> _Frame:
        frame: _Frame = []
        for at, (statement, asides, relatives) in enumerate(clauses):
            frame += _and(at, len(clauses), comma=True)
            subject = statement.subject
            if asides:
                frame += [*self._nouns(subject.mentions), *self._relative(asides), ","]
                frame += self._verb_phrases(statement)
            elif statement.attribute:
                frame += self._attribute(statement)
            elif len(clauses) == 1 and _needs_no_verb(statement):
                frame += self._located(statement, opens=opens)
            else:
                frame += self._subject(subject)
                frame += self._verb_phrases(statement)
            frame += self._relative(relatives)
        return frame

    def _subject(self, subject: Reference) -> _Frame:
        return [subject.pronoun] if subject.pronoun else self._nouns(subject.mentions)

    def _located(self, statement: Statement, *, opens: bool) -> _Frame:
        """`A cow near`, `A cow is near`, `There is a cow near`."""
        mentions, verb = statement.subject.mentions, statement.predicates[0].verb
        ways = [[*self._nouns(mentions), _gap("", verb)]]
        if opens and not mentions[1:]:  # left to itself, the model starts nearly every sentence so
            ways.append([_gap(f"there {verb}"), *self._nouns(mentions, definite=False)])
        return [tuple(ways), *self._verb_phrases(statement, verbless=True)]

    def _relative(self, statements: Sequence[Statement]) -> _Frame:
        frame: _Frame = []
        for at, statement in enumerate(statements):
            frame += _and(at, len(statements)) if at else [","]
            if statement.attribute:
                frame += [_gap("whose"), statement.attribute, *self._verb_phrases(statement)]
            else:
                pronoun = statement.subject.relative_pronoun or "which"
                frame += [_gap(pronoun), *self._verb_phrases(statement)]
        return frame

    def _attribute(self, statement: Statement) -> _Frame:
        """`Ann's height is 170`, `Ann has a height of 170`, `Ann has the height 170`."""
        subject, noun, predicate = statement.subject, statement.attribute, statement.predicates[0]
        owner = self._subject(subject)
        owned: _Frame = [*owner, _gap("'s"), noun]
        if subject.pronoun:
            owned = ["their" if subject.plural else "its", noun]
        elif str(subject).endswith("s"):
            owned = [_gap("the"), noun, _gap("of"), *owner]
        object = self._nouns(predicate.object.mentions)
        ways: list[_Frame] = [[*owned, *self._verb_phrases(statement)]]
        is_plain = predicate.verb == "is" and not (predicate.before or " of " in noun)
        # In "Peru's capital is Lima, and it has", "it" would seem to be Lima.
        is_plain &= statement.role == "main" or not subject.pronoun
        if is_plain and len(predicate.object.mentions) == 1:
            has, end = "have" if subject.plural else "has", [*object, predicate.after]
            if any(entity.kind == "value" for entity in predicate.object.entities):
                amount: _Frame = [
                    *owner,
                    _gap(f"{has} {english.article(noun)}"),
                    noun,
                    _gap("of"),
                    *end,
                ]
                is_label = noun.endswith(("number", "code", "ID", "figure", ")"))
                ways += [amount] * (bool(re.search(r"\d", str(predicate.object))) and not is_label)
            elif not (
                subject.pronoun or str(predicate.object).lower().partition(" ")[0] in _ARTICLES
            ):
                ways.append([*owner, _Gap((f"{has} the",), handicap=_STILTED), noun, *end])
        return [tuple(ways)]

    def _verb_phrases(self, statement: Statement, *, verbless: bool = False) -> _Frame:
        frame: _Frame = []
        for at, predicate in enumerate(statement.predicates):
            frame += _and(at, len(statement.predicates), comma=statement.has_lists)
            if predicate.verb not in _COPULAS:
                frame += [_gap(""), "" if predicate.shares_verb else predicate.verb]
            elif not (verbless or predicate.shares_verb):
                frame.append(_gap(*_copulas(predicate)))
            definite = not predicate.name.lower().endswith((" a", " an"))
            object = self._nouns(predicate.object.mentions, definite=definite)
            frame += [predicate.before, *object, predicate.after]
        return frame

    def _nouns(self, mentions: Sequence[Mention], *, definite: bool = True) -> _Frame:
        """With `definite`, the only one of its kind may take `the` when it is first mentioned."""
        frame: _Frame = []
        for at, mention in enumerate(mentions):
            determiners = [mention.determiner]
            if mention.number == "another":
                mention, determiners = replace(mention, number=""), ["another"]
            elif mention.new and not mention.number:
                determiners += ["some"] * (not mention.determiner)
                determiners += ["the"] * (definite and self._kinds[mention.lemma] <= 1)
            is_name = any(entity.kind in ("name", "value") for entity in mention.entities)
            gap = _Gap(tuple(dict.fromkeys(determiners)), is_name)
            frame += [*_and(at, len(mentions)), gap, str(replace(mention, determiner=""))]
        return frame


def _and(at: int, count: int, *, comma: bool = False) -> _Frame:
    """What comes before one item of a list."""
    if not at:
        return []
    return [*[","] * comma, _gap("and")] if at == count - 1 else [","]


def _needs_no_verb(statement: Statement) -> bool:
    """Whether it tells where something new is, as a caption would."""
    return all(m.new for m in statement.subject.mentions) and all(
        p.is_place or p.action or (p.verb_group.form == "progressive" and not p.past)
        for p in statement.predicates
    )


def _copulas(predicate: Predicate) -> Iterator[str]:
    """`foundedBy` has no tense, so the model may choose one, unless the object is a time."""
    yield predicate.verb
    first = facts.predicate_words(predicate.name or "is")[0]
    timeless = predicate.verb_group.form == "passive" and first == predicate.verb_group.word
    if (
        timeless
        and not predicate.action
        and not predicate.extras
        and all(e.kind != "value" for e in predicate.object.entities)
    ):
        yield _COPULAS[(_COPULAS.index(predicate.verb) + 2) % len(_COPULAS)]
