"""The wordings that people's texts give a triple, less those that are broken or say more."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from nlgkit import english
from nlgkit.facts import words
from nlgkit.facts.learning.marking import Fact, Marked, Mention
from nlgkit.facts.wording import Wording, spaced
from nlgkit.facts.words import PREPOSITIONS, Words, listed

# Longer stretches nearly always state something besides the triple.
MAX_WORDS = 8
MAX_WORDS_AFTER = 3

_PRONOUN = re.compile(r"(?:^,? ?and |^|.*\. )(?:(?P<owns>its|his|her)|it|he|she) ", re.IGNORECASE)
_RELATIVE = re.compile(r",? ?(?:(?P<owns>whose|where the)|which|who) ")
_AND = re.compile(r",? ?and ")
_ENDS_CLAUSE = (".", ",", ";", "and")
_OTHER_CLAUSE = {"and", "which", "who", "where", "it", "also", "but", "both", "either"}


def propose(fact: Fact) -> Iterator[Wording]:
    """Each clause of the texts that joins the fact's two nouns, as a wording."""
    for text in fact.texts:
        for pattern in _patterns(text, fact.subject, fact.object):
            if wording := _checked(pattern, fact.predicate):
                yield wording


def _patterns(text: Marked, subject: str, object: str) -> Iterator[str]:
    slots = {subject: "{subject}", object: "{object}"}
    previous, start = "", 0
    for at, mention in enumerate(text):
        if not isinstance(mention, Mention):
            continue
        after = _words_after(text, at) if mention.noun in slots else None
        if after is not None:
            # In "the Jazz genre", the article is the wording's and not the name's.
            the = ["the"] if mention.the and after and after.split()[0] not in PREPOSITIONS else []
            between = " ".join(map(str, (*text[start:at], *the)))
            found = _PRONOUN.match(between) or (previous == subject and _RELATIVE.match(between))
            found = found or (_leads_sentence(text, at, subject) and _AND.match(between))
            if found and mention.noun == object:
                owner = "{subject}'s" if found.groupdict().get("owns") else "{subject}"
                yield spaced(owner, between[found.end() :], "{object}", after)
            elif previous in slots and previous != mention.noun:
                lead = _sentence_so_far(text, start - 1)
                if all(isinstance(token, str) for token in lead):
                    opening = " ".join(map(str, lead))
                    yield spaced(opening, slots[previous], between, slots[mention.noun], after)
        previous, start = mention.noun, at + 1


def _words_after(text: Marked, at: int) -> str | None:
    """The words up to the end of the clause; None if it goes on to another fact."""
    after: list[str] = []
    for token in text[at + 1 :]:
        if token in _ENDS_CLAUSE:
            break
        if isinstance(token, Mention) or len(after) == MAX_WORDS_AFTER:
            return None
        after.append(token)
    return " ".join(after)


def _sentence_so_far(text: Marked, at: int) -> Marked:
    return text[max((n + 1 for n in range(at) if text[n] == "."), default=0) : at]


def _leads_sentence(text: Marked, at: int, noun: str) -> bool:
    """Whether the noun is the grammatical subject that an `and` before `at` would carry on."""
    first, second, *_ = *_sentence_so_far(text, at), "", ""
    return isinstance(first, Mention) and first.noun == noun and second != "'s"


@lru_cache(maxsize=65536)
def _checked(pattern: str, predicate: str) -> Wording | None:
    wording = Wording.parse(re.sub(r"\ban (?=\{)", "a ", pattern))
    own = tuple(word.lower() for word in words.predicate_words(predicate))
    if not wording or len(wording.words) > MAX_WORDS + len(own):
        return None
    sound = _is_grammatical(wording, own) and not _adds_facts(wording, own)
    return wording if sound and not _is_reversed(wording, own) else None


def _is_grammatical(wording: Wording, own: Words) -> bool:
    verb, following = wording.verb, wording.before.partition(" ")[0]
    if _OTHER_CLAUSE.intersection(wording.words) or "is" in wording.before.split():
        return False
    if wording.after and wording.words[-1] in PREPOSITIONS | words.DETERMINERS:
        return False
    if words.is_participle(wording.attribute.rpartition(" ")[2]):
        # "the language spoken in" would give "its language spoken".
        return False
    if wording.attribute and english.is_plural(wording.attribute):
        return wording.is_plural and english.is_plural(own[-1])
    if wording.is_plural:
        return wording.inverted and not wording.attribute
    if words.is_past(verb) and verb not in listed("verbs", "auxiliary"):
        # "located in" and "founded by" are what is left of a passive, not past tenses.
        active = words.lemma(verb) in listed("verbs", "intransitive") and following != "by"
        past_only = words.verb_of(verb, "past") and not words.verb_of(verb, "participle")
        return active or following not in PREPOSITIONS or bool(past_only)
    return words.is_finite(verb) or (verb.endswith("s") and english.is_plural(verb))


def _adds_facts(wording: Wording, own: Words) -> bool:
    """A gender, a unit, a capital or a digit that the predicate lacks is one entity's detail."""
    unsafe = listed("unsafe", "gendered") | listed("unsafe", "units")
    foreign = (w for w in wording.words if w.lower() not in own and w.lower()[:-1] not in own)
    return any(word in unsafe or not re.fullmatch(r"[a-z][a-z-]*", word) for word in foreign)


def _is_reversed(wording: Wording, own: Words) -> bool:
    """`{subject} is the advisor of {object}` for `advisor`: a writer read the triple backwards."""
    if wording.attribute or wording.inverted or own[-1] in PREPOSITIONS:
        return False
    role = rf"(?!(?:at|from|in|of) )(?:.* )?{re.escape(own[-1])} (?:of|for|to)"
    return wording.verb in ("is", "was") and bool(re.fullmatch(role, wording.before))
