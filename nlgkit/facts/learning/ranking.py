"""Chooses the wordings that a predicate's entry keeps, from those that its texts propose."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nlgkit.facts.guess import guess
from nlgkit.facts.learning.gains import Gains
from nlgkit.facts.learning.marking import Fact
from nlgkit.facts.learning.proposals import propose
from nlgkit.facts.values import sort_of
from nlgkit.facts.wording import Wording
from nlgkit.facts.words import PREPOSITIONS, Words, predicate_words

# Tuned on WebNLG's dev set, also with whole categories held out of training.
ENTRIES_PER_TRIPLE = 20  # so that one much-repeated triple does not speak for all
MAX_CANDIDATES = 16
MIN_SHARE = 0.1  # of the commonest wording's uses; rarer ones are mostly slips
VERB_ALLOWANCE = 3.0  # the gain that a verb phrase may lack, since it can share its subject
FEW_SUBJECTS = 5  # with fewer, a verb phrase by rule is as credible as the texts
MIN_SUBJECTS_BESIDE = 3
CLEAR_GAIN = 1.0

_EMPTY_WORDS = {"is", "was", "are", "has", "a", "the", "in"}


@dataclass(frozen=True)
class Ranking:
    """`beside` has what is better where the subject has another predicate too, surest first."""

    wordings: tuple[Wording, ...] = ()
    beside: Mapping[str, Wording] = field(default_factory=dict)


def rank(
    facts: Sequence[Fact], *, lowercase: bool, mixed: bool, events: Collection[Wording]
) -> Ranking:
    """For facts of one predicate and one sort of object.

    `lowercase` objects are common nouns, `mixed` subjects are both people and things, and
    `events` are the wordings that belong to some predicate by rule.
    """
    sample = _sample(facts)
    own, sort = predicate_words(facts[0].predicate), sort_of(facts[0].object)
    guessed = guess(own, sort)
    candidates = [
        wording
        for wording in _candidates(sample)
        # "is a {object}" says something of a common noun, but "is United States" does not.
        if ((lowercase and sort == "other") or not set(wording.words) <= _EMPTY_WORDS)
        # People write "was born in" for a nationality, but it states another fact.
        and (wording not in events or wording in guessed or _is_literal(wording, own))
        and not _classifies(wording, own)
    ]
    if not candidates:
        return Ranking()
    measure = Gains([*candidates, *guessed], sample)
    gains = measure.among(range(len(sample)))
    trusted = guessed if len({fact.subject for fact in sample}) < FEW_SUBJECTS else ()
    kept = _shortlist(gains, guessed, trusted)
    usual = kept[-1]
    if sort != "other" or usual not in candidates or usual in guessed or _is_literal(usual, own):
        return Ranking(kept)

    rivals = [usual, *(wording for wording in gains if _differs_in_preposition(wording, usual))]
    local = {other: measure.among(numbers) for other, numbers in _by_sibling(sample).items()}
    chosen = {other: max(rivals, key=found.__getitem__) for other, found in local.items()}
    if not mixed and all(local[o][w] - local[o][usual] < CLEAR_GAIN for o, w in chosen.items()):
        return Ranking(kept)
    # A singer "performs" a genre and a novel does not; a town "is in" a country and a dish "is
    # from" one. The predicate's own words always hold, so each idiom is kept for its company.
    safe = [w for w in gains if w in guessed or (w.attribute and _is_literal(w, own))]
    kept = _shortlist({wording: gains[wording] for wording in safe}, guessed, trusted)
    margins = {o: local[o][w] - max(map(local[o].__getitem__, safe)) for o, w in chosen.items()}
    surest = sorted(margins, key=lambda other: (-margins[other], other))
    return Ranking(kept, {other: chosen[other] for other in surest if margins[other] > 0})


def _sample(facts: Sequence[Fact]) -> list[Fact]:
    by_triple = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.company):
        by_triple[fact.subject, fact.object].append(fact)
    return [fact for same in by_triple.values() for fact in same[:ENTRIES_PER_TRIPLE]]


def _candidates(sample: Sequence[Fact]) -> list[Wording]:
    """The commonest wordings, each in its commonest capitals."""
    uses = Counter(wording for fact in sample for wording in dict.fromkeys(propose(fact)))
    least = MIN_SHARE * max(uses.values(), default=0)
    distinct: dict[str, Wording] = {}
    for wording, count in uses.most_common():
        if count >= least:
            distinct.setdefault(str(wording).lower(), wording)
    return list(distinct.values())[:MAX_CANDIDATES]


def _shortlist(
    gains: Mapping[Wording, float], guessed: Sequence[Wording], trusted: Sequence[Wording]
) -> tuple[Wording, ...]:
    """The best wording, the best that starts with the subject, and a verb phrase that is close."""
    ranked = sorted(gains, key=gains.__getitem__, reverse=True)
    if ranked[0].inverted:
        # "{subject} is a variation of {object}" would then be someone's slip, and say the reverse.
        ranked = [w for w in ranked if w.inverted or w.attribute or w in guessed]
    upright = [wording for wording in ranked if not wording.inverted]
    least = gains[upright[0]] - VERB_ALLOWANCE
    verbs = [w for w in upright if not w.attribute and (gains[w] >= least or w in trusted)]
    if ranked[0].inverted and ranked[0].before.startswith(("a ", "an ")):
        # What is "an ingredient" of a dish is not "the ingredient".
        several = upright[0].pluralised()
        upright[0] = replace(several, verb="include") if several != upright[0] else several
    return tuple(dict.fromkeys([ranked[0], upright[0], *verbs[:1]]))


def _is_literal(wording: Wording, own: Words) -> bool:
    """Whether it names the predicate, or only says that the subject is the object."""
    stems = {word.lower()[:4] for word in own if word not in PREPOSITIONS}
    equates = wording.words in (["is"], ["is", "a"])
    return equates or any(word.lower()[:4] in stems for word in wording.words)


def _classifies(wording: Wording, own: Words) -> bool:
    """Whether it says what the subject is, beyond the predicate: `is a {object} novel`."""
    words = wording.before.split()
    if wording.attribute or wording.inverted or wording.verb not in ("is", "was"):
        return False
    nouns = {*words[1:], *wording.after.split()}
    return words[:1] in (["a"], ["an"]) and bool(nouns) and words[-1] != "of" and not nouns & {*own}


def _differs_in_preposition(wording: Wording, usual: Wording) -> bool:
    """`is from` for `is located in`. Rivals with other words mostly state the sibling's fact."""
    bare = wording.before in PREPOSITIONS and usual.before.rpartition(" ")[2] in PREPOSITIONS
    return bare and wording == replace(usual, before=wording.before)


def _by_sibling(sample: Sequence[Fact]) -> dict[str, list[int]]:
    """For each predicate that enough subjects have too, the facts where they do."""
    numbers = defaultdict(list)
    for number, fact in enumerate(sample):
        for other in fact.siblings:
            numbers[other].append(number)
    return {
        other: found
        for other, found in numbers.items()
        if len({sample[number].subject for number in found}) >= MIN_SUBJECTS_BESIDE
    }
