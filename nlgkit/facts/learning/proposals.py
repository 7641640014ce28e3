"""The wordings that one text gives one of its triples."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from nlgkit import english
from nlgkit.facts import words
from nlgkit.facts.learning.marking import Fact, Marked, Mention
from nlgkit.facts.wording import Wording, spaced
from nlgkit.facts.words import PREPOSITIONS, listed

# Longer stretches nearly always state something besides the triple.
MAX_WORDS = 8
MAX_WORDS_AFTER = 3

# What stands for the subject in "..., which was born in", "and died in", ". Its capital is".
_CONTINUES = re.compile(r"(?:^,? ?(?:and|which|who)|(?:^,? ?and |^|.*\. )(?:[Ii]t|[Hh]e|[Ss]he)) ")
_OWNS = re.compile(r"(?:^,? ?whose|(?:^,? ?and |^|.*\. )(?:[Ii]ts|[Hh]is|[Hh]er)) ")
_WHERE = re.compile(r",? ?where the ([\w ]+) (is|are)$")
_ENDS_CLAUSE = (".", ",", ";", "and")


def propose(fact: Fact) -> Iterator[Wording]:
    """Each clause of the text that joins the two nouns, or ends in the object, as a wording."""
    for text in fact.texts:
        for pattern in _patterns(text, fact.subject, fact.object):
            if wording := _checked(pattern, fact.predicate):
                yield wording


def _patterns(text: Marked, subject: str, object: str) -> Iterator[str]:
    slots = {subject: "{subject}", object: "{object}"}
    mentions = [(at, token) for at, token in enumerate(text) if isinstance(token, Mention)]
    for number, (at, mention) in enumerate(mentions):
        noun = mention.noun
        after = _words_after(text, at) if noun in slots else None
        if after is None:
            continue
        previous_at = mentions[number - 1][0] if number else -1
        previous = mentions[number - 1][1].noun if number else ""
        between = " ".join(map(str, text[previous_at + 1 : at]))
        # In "the Jazz genre", the article is the wording's and not the name's.
        the = "the" if after and mention.the and after.split()[0] not in PREPOSITIONS else ""
        between = f"{between} {the}".rstrip()
        if noun == object and (match := _OWNS.match(between)):
            yield spaced("{subject}'s", between[match.end() :], "{object}", after)
        elif noun == object and (match := _CONTINUES.match(between)):
            yield spaced("{subject}", between[match.end() :], "{object}", after)
        elif previous in slots and previous != noun:
            if noun == object and (match := _WHERE.match(between)):
                yield spaced(f"the {match[1]} of {{subject}} {match[2]} {{object}}", after)
            elif (lead := _words_before(text, previous_at)) is not None:
                yield spaced(lead, slots[previous], between, slots[noun], after)


def _words_after(text: Marked, at: int) -> str | None:
    """The words up to the end of the clause; None if it goes on to another fact."""
    after = []
    for token in text[at + 1 :]:
        if token in _ENDS_CLAUSE:
            break
        if isinstance(token, Mention) or len(after) == MAX_WORDS_AFTER:
            return None
        after.append(token)
    return " ".join(after)


def _words_before(text: Marked, at: int) -> str | None:
    """The words since the start of the sentence; None if another entity is among them."""
    before: list[str] = []
    for token in reversed(text[:at]):
        if token == ".":
            break
        if isinstance(token, Mention):
            return None
        before.insert(0, token)
    return " ".join(before)


@lru_cache(maxsize=65536)
def _checked(pattern: str, predicate: str) -> Wording | None:
    wording = Wording.parse(re.sub(r"\ban (?=\{)", "a ", pattern))
    own = [word.lower() for word in words.predicate_words(predicate)]
    if not wording or not _is_grammatical(wording, english.is_plural(own[-1])):
        return None
    said = wording.words
    unsafe = listed("unsafe", "gendered") | listed("unsafe", "units")
    # A capital, a digit or a comma that the predicate lacks marks a detail of one entity.
    foreign = [word for word in said if word.lower() not in own and word.lower()[:-1] not in own]
    safe = all(re.fullmatch(r"[a-z-]+", word) and word not in unsafe for word in foreign)
    return wording if safe and len(said) <= MAX_WORDS + len(own) else None


def _is_grammatical(wording: Wording, plural_predicate: bool) -> bool:
    verb, following = wording.verb, wording.before.partition(" ")[0]
    if {"and", "which", "who", "where", "it", "its", "also", "but", "both"} & set(wording.words):
        return False
    if "is" in wording.before.split():
        return False
    if wording.after and wording.words[-1] in PREPOSITIONS | words.DETERMINERS:
        return False
    if words.is_participle(wording.attribute.rpartition(" ")[2]):
        # "the language spoken in" would give "its language spoken".
        return False
    if wording.attribute and english.is_plural(wording.attribute):
        return plural_predicate and verb in ("are", "were", "include")
    if verb in ("are", "were", "have"):
        return wording.inverted and not wording.attribute
    if words.is_past(verb) and verb not in listed("verbs", "auxiliary"):
        # "located in" and "founded by" are what is left of a passive, not past tenses.
        active = words.lemma(verb) in listed("verbs", "intransitive") and following != "by"
        return active or following not in PREPOSITIONS
    return words.is_finite(verb) or (verb.endswith("s") and english.is_plural(verb))
