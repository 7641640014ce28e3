"""The forms of verbs, and the verb behind a form."""

from __future__ import annotations

import re
from functools import cache
from typing import Literal

from nlgkit.english import lexicon
from nlgkit.english.nouns import with_s

Form = Literal["base", "present", "past", "participle", "ing"]

INTRANSITIVE = lexicon.words("verbs", "intransitive")
MODALS = lexicon.words("verbs", "modal")
_PRIMARY = {"be": "is are was were", "have": "has have had", "do": "does did"}
AUXILIARIES = MODALS.union(*map(str.split, _PRIMARY.values()))
_IRREGULAR = lexicon.table("irregular_verbs")
_DOUBLING = lexicon.words("verbs", "doubling")
_NO_ADVERBS = lexicon.words("function_words", "no_adverbs")


def inflect(verb: str, form: Form) -> str:
    """`present` is the third person singular."""
    if form in ("past", "participle") and verb in _IRREGULAR:
        return _IRREGULAR[verb].split()[form == "participle"]
    if form == "present" and verb in ("be", "have"):
        return _PRIMARY[verb].split()[0]
    if form in ("past", "participle", "ing") and verb in _DOUBLING:
        verb += verb[-1]
    return regular(re.sub("ie$", "y", verb) if form == "ing" else verb, form)


def regular(verb: str, form: Form) -> str:
    """The form by the rules of spelling alone."""
    if form == "present":
        return verb + "es" if re.search("[^o]o$", verb) else with_s(verb)
    if form == "ing":
        return re.sub(r"(?<=[^eoy])e$", "", verb) + "ing"
    if form == "base":
        return verb
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def verb_of(word: str, form: Form) -> str | None:
    """The known verb that has the word as this form."""
    return _by_form(form).get(word)


def progressive(words: str) -> str:
    """What follows `is`: `sitting on` for `sits on` and `sit on`. `parked` and `asleep` stay."""
    first, space, rest = words.partition(" ")
    verb = verb_of(first, "base") or verb_of(first, "present")
    if not verb and re.search(r"\w\w[^isu]s$", first):
        verb = lemma(first)
    if first in ("is", "are") and rest:
        return rest
    return words if not verb or first in AUXILIARIES else inflect(verb, "ing") + space + rest


def lemma(word: str) -> str:
    """The base form of a finite verb; a verb that is not listed is guessed from its ending."""
    for base, forms in _PRIMARY.items():
        if word in forms.split():
            return base
    guess = re.sub(r"ie[sd]$", "y", word)
    guess = re.sub(r"(?<=[sc]h|ss)es$|(?<!s)s$|ed$", "", guess)
    return verb_of(word, "present") or verb_of(word, "past") or guess


def plural_verb(word: str) -> str:
    """The finite verb as it is after a plural subject."""
    return {"is": "are", "was": "were"}.get(word) or (
        word if is_past(word) or word == "are" else lemma(word)
    )


def is_past(word: str) -> bool:
    return word in ("was", "were", "had", "did") or bool(verb_of(word, "past")) or _ends_ed(word)


def is_participle(word: str) -> bool:
    return bool(verb_of(word, "participle")) or _ends_ed(word)


def is_adverb(word: str) -> bool:
    """Whether it may stand between an auxiliary and its participle: `first`, `formerly`."""
    is_other = word in _NO_ADVERBS
    return word in ("also", "first", "last", "once") or (word.endswith("ly") and not is_other)


def is_finite(word: str) -> bool:
    """Whether the word can be a sentence's verb after a singular subject."""
    return word in AUXILIARIES or bool(verb_of(word, "present")) or is_past(word)


def _ends_ed(word: str) -> bool:
    return len(word) > 4 and word.endswith("ed") and not re.search("/|(?:e|hundr|(?<!b)b)ed$", word)


@cache
def _by_form(form: Form) -> dict[str, str]:
    verbs = lexicon.words("verbs", "transitive").union(INTRANSITIVE, _IRREGULAR)
    return {inflect(verb, form): verb for verb in sorted(verbs)}
