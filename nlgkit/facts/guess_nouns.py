"""Wordings for an unseen predicate that is a noun phrase, by its head word."""

from __future__ import annotations

from dataclasses import replace

from nlgkit import english
from nlgkit.facts import words as lexicon
from nlgkit.facts.values import WHEN, Sort
from nlgkit.facts.wording import Wording, of_participle
from nlgkit.facts.words import Words, listed, verb_of


def as_noun(words: Words, sort: Sort) -> tuple[Wording, ...]:
    """A verb where the noun hides one, and then `the NOUN of {subject} is {object}`."""
    if sort in ("number", "year") and len(words) > 1 and words[-1] in listed("unsafe", "units"):
        unit = english.plural(words[-1]) if len(words[-1]) > 2 else words[-1]
        measured = words[:-2] if words[-2] == "in" and words[2:] else words[:-1]
        return tuple(replace(wording, after=unit) for wording in _plainly(measured, "measure"))
    verbal = _as_count(words, sort) or _as_event(words, sort) or _as_agent(words, sort)
    return (*([verbal] if verbal else []), *_plainly(words, sort))


def _as_count(words: Words, sort: Sort) -> Wording | None:
    """`numberOfPages`, `floorCount`, `totalLaunches`."""
    if sort not in ("number", "year"):
        return None
    if words[0] in ("number", "num", "no") and words[1:] not in ((), ("of",)):
        return Wording("has", after=" ".join(words[1 + (words[1] == "of") :]))
    if words[-1] == "count" and words[:-1]:
        return Wording("has", after=english.plural(" ".join(words[:-1])))
    if english.is_plural(words[-1]) and english.singular(words[-1]) not in listed("heads", "time"):
        return Wording("has", after=" ".join(words))
    return None


def _as_event(words: Words, sort: Sort) -> Wording | None:
    """`releaseDate`, `placeOfBirth`, `firstPublicationYear`, `shipOrdered`, `location`."""
    if len(words) == 3 and words[1] == "of":
        words = (words[2], words[0])
    elif len(words) == 2 and words[0] in listed("heads", "time"):
        words = words[::-1]
    adverb = words[0] if words[0] in ("first", "last") and words[1:] else ""
    words = words[bool(adverb) :]
    if sort in WHEN:
        event = words[:-1] if words[-1] in listed("heads", "time") else words
        # In "shipOrdered", the noun only says what the subject is.
        event = event[1:] if len(event) == 2 and lexicon.is_participle(event[1]) else event
    elif sort == "other" and len(words) == 2 and words[1] in listed("heads", "place"):
        # A "launchPlace" is where it was launched, but a "recordCity" could be anything.
        event = () if verb_of(words[0], "base") else words[:1]
    else:
        return _as_state(words, sort)
    verb = len(event) == 1 and (lexicon.event_verb(event[0]) or verb_of(event[0], "participle"))
    if not verb:
        return None
    return of_participle(lexicon.participle(verb), WHEN.get(sort, "in"), sort, adverb)


def _as_state(words: Words, sort: Sort) -> Wording | None:
    """`location`, `affiliation`: the noun of a verb that has its own preposition."""
    verb = lexicon.event_verb(words[0]) if len(words) == 1 and sort == "other" else None
    preposition = verb and lexicon.preposition_after(lexicon.participle(verb))
    if not verb or not preposition or verb == words[0]:
        return None
    return of_participle(lexicon.participle(verb), preposition, sort)


def _as_agent(words: Words, sort: Sort) -> Wording | None:
    """`director`, `editing`, `operatingCompany`, `musicComposer`: the object is who did it."""
    if sort != "other" or len(words) > 2:
        return None
    head = english.singular(words[-1])
    if head.endswith("graphy") and head != "biography":
        return Wording("was", "by", attribute=" ".join(words))
    doer = len(words) == 2 and head in listed("heads", "doers")
    verb = lexicon.event_verb(words[0]) if doer else lexicon.agent_verb(head)
    verb = verb or (verb_of(head, "ing") if len(words) == 1 else None)
    if not verb or verb not in listed("verbs", "done_by"):
        return None
    wording = of_participle(lexicon.participle(verb), "by", sort)
    if len(words) == 1 or doer:
        return wording
    return replace(wording, attribute=words[0]) if words[0] in listed("heads", "parts") else None


def _plainly(words: Words, sort: Sort) -> tuple[Wording, ...]:
    noun = " ".join(words)
    if len(words) > 1 and verb_of(words[-1], "participle") and not verb_of(words[-1], "base"):
        verb = "include" if english.is_plural(words[-2]) else "is"
        return (Wording(verb, attribute=noun, link="by"),)
    if english.is_plural(noun):
        return (Wording("include" if sort == "other" else "are", attribute=noun),)
    attribute = Wording("is", attribute=noun)
    if words[-1].lower() in listed("heads", "labels"):
        return Wording("has", f"the {noun}"), attribute
    if sort in ("number", "measure"):
        return Wording("has", f"{english.article(noun)} {noun} of"), attribute
    if sort in WHEN and words[-1] in listed("heads", "events"):
        return (replace(attribute, verb="was", before=WHEN[sort]),)
    return (attribute,)
