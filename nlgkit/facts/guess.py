"""Wordings for a predicate that was never learnt, from its own words and its object's sort."""

from __future__ import annotations

from functools import lru_cache

from nlgkit import english
from nlgkit.facts import words as lexicon
from nlgkit.facts.guess_nouns import as_noun
from nlgkit.facts.values import WHEN, Sort
from nlgkit.facts.wording import Wording, of_participle
from nlgkit.facts.words import DETERMINERS, PREPOSITIONS, Words, listed, verb_of

_ADVERBS = ("also", "first", "last", "once")


@lru_cache(maxsize=4096)
def guess(words: Words, sort: Sort, *, things: bool = False) -> tuple[Wording, ...]:
    """Grammatical wordings, best first. Between `things`, a doubtful word is taken for a verb."""
    if words[0] == "has" and _is_noun_phrase(words[1:]):
        return as_noun(words[1:], sort)
    wording = (
        _as_auxiliary(words, sort)
        or _as_participle(words, sort)
        or _as_verb(words, sort, things)
        or _as_relation(words)
    )
    return (wording,) if wording else as_noun(words, sort)


def _is_noun_phrase(words: Words) -> bool:
    function_words = PREPOSITIONS | DETERMINERS | {"been"}
    if not words or {words[0], words[-1]} & function_words:
        return False
    return len(words) > 1 or not lexicon.is_participle(words[0])


def _as_auxiliary(words: Words, sort: Sort) -> Wording | None:
    """`isPartOf`, `isA`, `wasBornIn`, `canSpeak`, `isActive`."""
    if words[0] not in listed("verbs", "auxiliary"):
        return None
    verb, rest = {"are": "is", "were": "was", "have": "has"}.get(words[0], words[0]), words[1:]
    if verb not in ("is", "was") or not rest or rest[-1] in DETERMINERS:
        return Wording(verb, " ".join(rest))
    if rest[-1] in PREPOSITIONS:
        return Wording(verb, _with_article(rest))
    if sort in WHEN and lexicon.is_participle(rest[-1]):
        return Wording(verb, " ".join((*rest, WHEN[sort])))
    if PREPOSITIONS.intersection(rest):
        return Wording(verb, _with_kind(rest))
    # What is left is a flag, whose object is "true" or "no".
    return Wording("is", attribute=" ".join((*rest, "status")))


def _as_participle(words: Words, sort: Sort) -> Wording | None:
    """`foundedBy`, `died`, `firstAired`, `addedToTheRegister`."""
    adverb = words[0] if words[1:] and (words[0] in _ADVERBS or words[0].endswith("ly")) else ""
    word, *rest = words[bool(adverb) :]
    if not lexicon.is_participle(word) or (verb_of(word, "base") and not rest and sort not in WHEN):
        return None
    if not rest:
        preposition = WHEN.get(sort) or lexicon.preposition_after(word)
        return of_participle(word, preposition, sort, adverb)
    if rest[-1] in PREPOSITIONS:
        return of_participle(word, " ".join(rest), sort, adverb)
    if rest[0] in PREPOSITIONS:
        tail = " ".join((*rest, WHEN[sort])) if sort in WHEN else _with_kind(tuple(rest))
        return of_participle(word, tail, sort, adverb)
    return None


def _as_verb(words: Words, sort: Sort, things: bool) -> Wording | None:
    """`wrote`, `worksAt`, `competeIn`, `chase`, `sittingOn`, `starring`."""
    first, rest = words[0], " ".join(words[1:])
    governs = bool(rest) and words[-1] in PREPOSITIONS
    if rest and not governs:
        # "speaksLanguage" starts with a verb, but "workPlace" and "recordsSold" do not.
        acts = verb_of(first, "present") and not lexicon.is_participle(words[-1])
        return Wording(first, _with_kind(words[1:])) if acts and sort == "other" else None
    noun_like = not things and (
        words[1:] == ("of",) or (not rest and first in listed("verbs", "rather_nouns"))
    )
    if noun_like or (sort != "other" and not governs and not lexicon.is_past(first)):
        return None
    if lexicon.is_past(first) or verb_of(first, "present"):
        return Wording(first, rest)
    if verb := verb_of(first, "ing"):
        if things or governs:
            return Wording("is", " ".join(words))
        return Wording(lexicon.present(verb)) if verb in listed("verbs", "intransitive") else None
    if not (things or governs) or first in PREPOSITIONS | listed("heads", "adjectives"):
        return None
    if verb_of(first, "base"):
        return Wording(lexicon.present(first), rest)
    if first.endswith("ing") and len(first) > 5:
        return Wording("is", " ".join(words))
    return Wording(first, rest) if first.endswith("s") and english.is_plural(first) else None


def _as_relation(words: Words) -> Wording | None:
    """`near`, `memberOf`, `musicBy`, `similar`, `inLeague`."""
    if len(words) == 1 and (preposition := lexicon.preposition_after(words[0])):
        return Wording("is", f"{words[0]} {preposition}")
    if words[-1] == "by" and len(words) > 1 and not lexicon.is_participle(words[-2]):
        return Wording("has", " ".join(words))
    if words[-1] in PREPOSITIONS or words[-1] == "than":
        return Wording("is", _with_article(words))
    if words[0] in ("at", "by", "from", "in", "of", "on", "to", "with"):
        return Wording("is", _with_kind(words))
    return None


def _with_kind(words: Words) -> str:
    """Ends in the kind of thing that the object is: `part of the conflict`, `the language`."""
    at = max((n + 1 for n, word in enumerate(words) if word in PREPOSITIONS), default=0)
    article = () if words[at] in DETERMINERS else ("the",)
    return " ".join((*words[:at], *article, *words[at:]))


def _with_article(words: Words) -> str:
    """`a member of`, `the capital of`, `part of`, `in front of`, `taller than`."""
    text, head = " ".join(words), words[-2:][0]
    if (
        words[0] in PREPOSITIONS | DETERMINERS
        or words[-1] == "than"
        or head in listed("heads", "adjectives")
        or head.endswith(("able", "ible", "ing", "ous"))
        or any(map(lexicon.is_participle, (words[0], head)))
        or english.is_plural(head)
    ):
        return text
    one_of_many = words[-1] != "of" or head in listed("heads", "one_of_many")
    return f"{english.article(text) if one_of_many else 'the'} {text}"
