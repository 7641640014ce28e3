"""Wordings for a predicate that was never learnt, made from its own words and its object's sort."""

from __future__ import annotations

from nlgkit import english
from nlgkit.facts import words as lexicon
from nlgkit.facts.values import Sort
from nlgkit.facts.wording import Wording
from nlgkit.facts.words import DETERMINERS, PREPOSITIONS, listed, verb_of

Words = tuple[str, ...]
_WHEN = {"date": "on", "year": "in"}


def guess(words: Words, sort: Sort, *, things: bool = False) -> tuple[Wording, ...]:
    """Grammatical wordings, best first. Between `things`, a doubtful word is taken for a verb."""
    if words[0] == "has" and len(words) > 1 and _is_noun_phrase(words[1:]):
        return guess(words[1:], sort)
    if wording := _as_verb(words, sort, things) or _as_preposition(words):
        return (wording,)
    special = _as_count(words, sort) or _as_event(words, sort) or _as_agent(words, sort)
    return (*([special] if special else []), *_as_noun(words, sort))


def _is_noun_phrase(words: Words) -> bool:
    return not (
        {words[0], words[-1]} & (PREPOSITIONS | DETERMINERS | {"been"})
        or (len(words) == 1 and lexicon.is_participle(words[0]))
    )


def _as_verb(words: Words, sort: Sort, things: bool) -> Wording | None:
    """`isPartOf`, `foundedBy`, `worksAt`, `competeIn`, `starring`."""
    first, rest = words[0], words[1:]
    governs = bool(rest) and rest[-1] in PREPOSITIONS
    if first in listed("verbs", "auxiliary"):
        verb = {"are": "is", "were": "was", "have": "has"}.get(first, first)
        if verb in ("is", "was") and governs:
            return Wording(verb, _with_article(rest))
        if verb in ("is", "was") and rest and _is_noun_phrase(rest):
            return Wording("is", attribute=" ".join((*rest, "status")))
        return Wording(verb, " ".join(rest))
    if rest and not governs:
        if lexicon.is_participle(rest[-1]) and (first.endswith("ly") or first in ("first", "last")):
            return _as_past(rest[-1], (), sort, adverb=" ".join(words[:-1]))
        return None
    if lexicon.is_participle(first) and not (verb_of(first, "base") and not rest):
        return _as_past(first, rest, sort)
    if lexicon.is_past(first) or (verb_of(first, "present") and sort == "other"):
        return Wording(first, " ".join(rest))
    if verb := verb_of(first, "ing"):
        if things or governs:
            return Wording("is", " ".join(words))
        return Wording(lexicon.present(verb)) if verb in listed("verbs", "intransitive") else None
    if verb_of(first, "base") and (things or (governs and rest != ("of",))):
        return Wording(lexicon.present(first), " ".join(rest))
    if first.endswith("s") and english.is_plural(first) and (things or governs):
        return Wording(first, " ".join(rest))
    return None


def _as_past(word: str, rest: Words, sort: Sort, adverb: str = "") -> Wording:
    """A word that may be a past tense or a participle: `died in`, but `was founded in`."""
    verb = verb_of(word, "participle")
    tail = " ".join(rest) or _WHEN.get(sort, "")
    stative = word in listed("verbs", "stative") and sort not in _WHEN
    active = not tail or (verb in listed("verbs", "intransitive") and tail != "by")
    if active and not stative and not adverb:
        return Wording(lexicon.past(verb) if verb else word, tail)
    return Wording("is" if stative else "was", " ".join(filter(None, (adverb, word, tail))))


def _as_preposition(words: Words) -> Wording | None:
    """`near`, `memberOf`, `similarTo`, `musicBy`."""
    if words[-1] not in PREPOSITIONS:
        return None
    if words[-1] == "by" and len(words) > 1 and not lexicon.is_participle(words[-2]):
        return Wording("has", " ".join(words))
    return Wording("is", _with_article(words))


def _with_article(words: Words) -> str:
    """`a member of`, `the capital of`, `part of`, `in front of`."""
    text = " ".join(words)
    head = words[-2] if len(words) > 1 else words[0]
    if (
        words[0] in PREPOSITIONS | DETERMINERS
        or head in listed("heads", "adjectives")
        or head.endswith(("er" if words[-1] == "than" else "able", "ing", "ous"))
        or lexicon.is_participle(head)
        or lexicon.is_participle(words[0])
    ):
        return text
    one_of_many = words[-1] != "of" or head in listed("heads", "one_of_many")
    return f"{english.article(text) if one_of_many else 'the'} {text}"


def _as_count(words: Words, sort: Sort) -> Wording | None:
    """`numberOfPages`, `floorCount`."""
    if sort not in ("number", "year"):
        return None
    if words[:2] == ("number", "of") and words[2:]:
        return Wording("has", after=" ".join(words[2:]))
    if words[-1] == "count" and words[:-1]:
        return Wording("has", after=english.plural(" ".join(words[:-1])))
    return None


def _as_event(words: Words, sort: Sort) -> Wording | None:
    """`releaseDate`, `placeOfBirth`, `foundingYear`."""
    if len(words) == 3 and words[1] == "of":
        words = (words[2], words[0])
    timed = sort in _WHEN and (len(words) == 1 or words[-1] in listed("heads", "time"))
    placed = sort == "other" and len(words) == 2 and words[1] in listed("heads", "place")
    verb = lexicon.event_verb(words[0]) or verb_of(words[0], "participle")
    if not verb or len(words) > 2 or not (timed or placed):
        return None
    if placed and verb_of(words[0], "base"):
        return None
    return _as_past(lexicon.participle(verb), (_WHEN.get(sort, "in"),), sort)


def _as_agent(words: Words, sort: Sort) -> Wording | None:
    """`director` and `editing`, when their object is whoever did it."""
    verb = lexicon.agent_verb(english.singular(words[-1])) or verb_of(words[-1], "ing")
    if not verb or sort != "other" or len(words) > 1:
        return None
    if verb in listed("verbs", "intransitive") or verb in ("employ", "read", "show", "sit"):
        return None
    return _as_past(lexicon.participle(verb), ("by",), sort)


def _as_noun(words: Words, sort: Sort) -> tuple[Wording, ...]:
    noun = " ".join(words)
    if english.is_plural(noun):
        return (Wording("include" if sort == "other" else "are", attribute=noun),)
    attribute = Wording("is", attribute=noun)
    if sort in ("number", "measure") and words[-1] not in ("number", "code", "id"):
        return Wording("has", f"{english.indefinite(noun)} of"), attribute
    return (attribute,)
