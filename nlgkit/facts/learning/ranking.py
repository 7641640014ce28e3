"""Ranks a predicate's wordings by how much of each one people's texts are likely to hold.

The commonest wording is often an odd one, since people agree on phrases more than on whole
clauses. So a wording gains for each of its n-grams that the texts have, and pays for each word.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nlgkit.facts.guess import guess
from nlgkit.facts.learning.marking import Fact
from nlgkit.facts.learning.proposals import propose
from nlgkit.facts.values import sort_of
from nlgkit.facts.wording import Wording
from nlgkit.facts.words import predicate_words

Gram = tuple[str, ...]
P = dict(cost=4.0, disc=0.5, keep=3.0, per=6, cand=16, freq=0.0, margin=2.5, subj=8)

# A long match is rarer than a short one, and worth more: one over its usual precision.
WORTH = (1.3, 1.9, 2.6, 3.7)
# A name is about two words long, and an n-gram can reach into it.
_SUBJECT, _OBJECT = ("<s", "s>"), ("<o", "o>")


@dataclass(frozen=True)
class Ranking:
    """`beside` has what is better where the subject has another predicate too, surest first."""

    wordings: tuple[Wording, ...] = ()
    beside: Mapping[str, Wording] = field(default_factory=dict)


def rank(facts: Sequence[Fact], lowercase: bool) -> Ranking:
    """For facts of one predicate and one sort of object."""
    sample = _sample(facts)
    own, sort = predicate_words(facts[0].predicate), sort_of(facts[0].object)
    candidates = _candidates(sample, needs_words=sort != "other" or not lowercase)
    if not candidates:
        return Ranking()
    guessed = guess(own, sort)
    grams = {wording: _wording_grams(wording) for wording in (*candidates, *guessed)}
    wanted = {gram for found in grams.values() for gram in found}
    held = [wanted.intersection(_text_grams(fact)) for fact in sample]

    gains = _gains(grams, held)
    general = [w for w in sorted(gains, key=gains.__getitem__, reverse=True) if not _classifies(w, own)]
    if general[0].inverted:
        # "{subject} is a variation of {object}" would then be someone's slip, and say the reverse.
        general = [w for w in general if w.inverted or w.attribute or w in guessed]
    best = next(wording for wording in general if not wording.inverted)
    kept = [general[0], best]
    verb = next((w for w in general if not w.inverted and not w.attribute), best)
    kept += [verb] if gains[verb] >= gains[best] - P["keep"] else []
    usual = kept[-1]

    better = []
    for other, numbers in _by_sibling(sample).items():
        local = _gains(grams, [held[number] for number in numbers])
        rival = max((w for w in local if not w.inverted and not w.attribute), key=local.__getitem__, default=usual)
        if (margin := local[rival] - local[usual]) > P["margin"] and not general[0].inverted:
            better.append((-margin, other, rival))
    return Ranking(tuple(dict.fromkeys(kept)), {other: w for _, other, w in sorted(better, key=lambda b: b[:2])})


def _sample(facts: Sequence[Fact]) -> list[Fact]:
    """A few entries for each triple, so that one much-repeated triple does not speak for all."""
    by_triple = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.company):
        by_triple[fact.subject, fact.object].append(fact)
    return [fact for same in by_triple.values() for fact in same[: P["per"]]]


def _candidates(sample: Sequence[Fact], needs_words: bool) -> list[Wording]:
    """The commonest wordings, each in its commonest capitals."""
    uses = Counter(wording for fact in sample for wording in dict.fromkeys(propose(fact)))
    distinct: dict[str, Wording] = {}
    for wording, _ in uses.most_common():
        # "is a {object}" says something of a common noun, but "is United States" does not.
        if not (needs_words and set(wording.words) <= {"is", "was", "are", "has", "a", "the"}):
            distinct.setdefault(str(wording).lower(), wording)
    return list(distinct.values())[: P["cand"]]


def _classifies(wording: Wording, own: Sequence[str]) -> bool:
    """Whether it says what the subject is, beyond the predicate: `is a {object} novel`."""
    words = wording.before.split()
    if wording.attribute or wording.inverted or wording.verb not in ("is", "was"):
        return False
    nouns = {*words[1:], *wording.after.split()}
    return words[:1] in (["a"], ["an"]) and bool(nouns) and words[-1] != "of" and not nouns & {*own}


def _by_sibling(sample: Sequence[Fact]) -> dict[str, list[int]]:
    """For each predicate that enough subjects have too, the facts where they do."""
    numbers = defaultdict(list)
    for number, fact in enumerate(sample):
        for other in fact.siblings:
            numbers[other].append(number)
    return {
        other: found
        for other, found in numbers.items()
        if len({sample[number].subject for number in found}) >= P["subj"]
    }


def _gains(grams: Mapping[Wording, list[Gram]], held: Sequence[set[Gram]]) -> dict[Wording, float]:
    counts = Counter(gram for found in held for gram in found)
    gains = {}
    for wording, found in grams.items():
        matches = sum(WORTH[len(gram) - 1] * max(counts[gram] - P["disc"], 0) for gram in found)
        length = sum(len(gram) == 1 for gram in found)
        gains[wording] = matches / (len(held) - P["disc"]) - P["cost"] * length
    return gains


def _text_grams(fact: Fact) -> Iterator[Gram]:
    slots = {fact.subject: _SUBJECT, fact.object: _OBJECT}
    for text in fact.texts:
        spelt = ((t.lower(),) if isinstance(t, str) else slots.get(t.noun, "_") for t in text)
        yield from _grams([word for words in spelt for word in words])


def _wording_grams(wording: Wording) -> list[Gram]:
    # A marked text has its articles inside its mentions.
    text = str(replace(wording, before=wording.before.removesuffix(" the"))).lower()
    text = text.replace("'s ", " 's ").replace("{subject}", " ".join(_SUBJECT))
    return list(_grams([*text.replace("{object}", " ".join(_OBJECT)).split(), "."]))


def _grams(tokens: Sequence[str]) -> Iterator[Gram]:
    for size in range(1, len(WORTH) + 1):
        yield from zip(*(tokens[start:] for start in range(size)), strict=False)
