"""Plurals, singulars, mass nouns and plural-only nouns."""

from __future__ import annotations

import re
from functools import lru_cache

from nlgkit.english import lexicon
from nlgkit.english.vocabulary import NOUNS

_UNCHANGED = lexicon.words("nouns", "unchanged")
_PAIRED = lexicon.words("nouns", "paired")
_PLURAL_ONLY = lexicon.words("nouns", "plural_only") | _PAIRED
_LOOK_PLURAL = lexicon.words("nouns", "look_plural")
_LOOK_SINGULAR = lexicon.words("nouns", "look_singular")
_UNIQUE = lexicon.words("nouns", "unique")
_TAKES_OES = lexicon.words("nouns", "takes_oes")
_HARD_CH = lexicon.words("nouns", "hard_ch")
_REGULAR_MAN = lexicon.words("nouns", "regular_man")
_KEEPS_E = lexicon.words("nouns", "keeps_e")
_UNITS = {**lexicon.keys_by_word("mass"), **lexicon.keys_by_word("mass_compounds")}
_ENDINGS = lexicon.table("plural_endings")
_PLURALS = {**lexicon.table("plurals"), **_ENDINGS}
_SPELLINGS = lexicon.table("spellings")
_SINGULARS = {many: one for one, many in _PLURALS.items()}

# The head of "bunch of grapes" or "mother-in-law" comes before the preposition.
_TAIL = re.compile(r"(?<=\w)( (?:of|with|in|on|for) .+|-(?:of|in|at)-.+|-by| \(.*\))$")
_LAST_WORD = re.compile(r"[^\W_]+$")
_LATIN = re.compile(r"[a-z0-9\u00df-\u024f]")


def spelling(label: str) -> str:
    """A label as it is written in a sentence: `TV` for `tv`, `wine glass` for `wine_glass`."""
    words = " ".join(label.replace("_", " ").split()) or label
    return _SPELLINGS.get(words, words)


def plural(noun: str) -> str:
    """`wine glass` gives `wine glasses`. Mass nouns, plurals and other scripts stay as they are."""
    before, head, after = _split(noun)
    if not head or is_mass(noun) or is_plural(noun) or not _LATIN.match(head[-1].lower()):
        return noun
    if head.isupper() or head[-1].isdigit():
        return f"{before}{head}s{after}"
    return before + _cased_like(head, _plural_word(head.lower())) + after


def singular(noun: str) -> str:
    """`wine glasses` gives `wine glass`. Anything but a plural stays as it is."""
    before, head, after = _split(noun)
    if _is_plural_only(noun):
        return noun
    return before + _cased_like(head, _singular_word(head.lower())) + after


@lru_cache(maxsize=4096)
def is_plural(noun: str) -> bool:
    """Whether the noun takes `are` as it stands: `scissors`, `skis`, `people`, `dogs`."""
    head = _split(noun)[1]
    if head.isupper():
        return False
    return _is_plural_only(noun) or _singular_word(head.lower()) != head.lower()


def is_mass(noun: str) -> bool:
    """Whether the noun takes neither `a` nor a number: `grass`, `sky`, `furniture`."""
    return _mass_unit(noun) is not None


def is_unique(noun: str) -> bool:
    """Whether the noun takes `the` at first mention: `sky`, `sun`."""
    return _split(noun)[1].lower() in _UNIQUE


def unit(noun: str) -> str | None:
    """What a noun is counted in, if a number cannot stand before it: `pair` for `skis`."""
    if is_plural(noun):
        return "pair" if _is_plural_only(noun) and _split(noun)[1].lower() in _PAIRED else "group"
    return _mass_unit(noun)


def forms(noun: str, *, cues: bool = False) -> tuple[str, ...]:
    """The noun and its everyday names, singular and plural; with `cues`, narrower words too."""
    entry = NOUNS.get(noun)
    names = (noun, *entry.names, *(entry.cues if cues else ())) if entry else (noun,)
    return tuple(dict.fromkeys(form for name in names for form in (name, plural(name))))


@lru_cache(maxsize=4096)
def _split(noun: str) -> tuple[str, str, str]:
    """The text before the word that inflects, that word, and the text after it."""
    tail = _TAIL.search(noun)
    end = tail.start() if tail else len(noun)
    head = _LAST_WORD.search(noun[:end].rpartition(" ")[2])
    start = end - len(head.group()) if head else end
    return noun[:start], noun[start:end], noun[end:]


def _mass_unit(noun: str) -> str | None:
    return _UNITS.get(noun.lower()) or _UNITS.get(_split(noun)[1].lower())


def _is_plural_only(noun: str) -> bool:
    before, head, _ = _split(noun)
    # Wine glasses are a plural of something; reading glasses are not.
    return head.lower() in _PLURAL_ONLY and f"{before}{head[:-2]}".lower() not in NOUNS


def _cased_like(model: str, word: str) -> str:
    """The word, with the model's own letters for as long as the two agree."""
    shared = 0
    while shared < min(len(model), len(word)) and model[shared].lower() == word[shared]:
        shared += 1
    return model if word == model.lower() else model[:shared] + word[shared:]


def _plural_word(word: str) -> str:
    if word in _UNCHANGED or word.endswith(("fish", "sheep", "deer")):
        return word
    if word in _PLURALS:
        return _PLURALS[word]
    for ending, replacement in _ENDINGS.items():
        if word.endswith(ending):
            return word.removesuffix(ending) + replacement
    if word.endswith("man") and word not in _REGULAR_MAN:
        return word[:-3] + "men"
    if word.endswith(("sis", "xis")):
        return word[:-2] + "es"
    return word + "s" if word in _HARD_CH else with_s(word)


def with_s(word: str) -> str:
    """The regular -s ending, which nouns and verbs spell alike."""
    if word.endswith(("s", "x", "z", "sh", "ch")) or word in _TAKES_OES:
        return word + "es"
    if re.search(r"([^aeiou]|qu)y$", word):
        return word[:-1] + "ies"
    return word + "s"


def _singular_word(word: str) -> str:
    if word in _SINGULARS:
        return _SINGULARS[word]
    if word in _UNCHANGED or word in _LOOK_PLURAL:
        return word
    for ending, replacement in _ENDINGS.items():
        if word.endswith(replacement) and not word.endswith("olives"):
            return word.removesuffix(replacement) + ending
    if word.endswith("men"):
        return word[:-3] + "man"
    if word in _LOOK_SINGULAR or (word.endswith("s") and word[:-1] in _KEEPS_E):
        return word[:-1]
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith(("yses", "theses", "gnoses", "crises", "oases")):
        return word[:-2] + "is"
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    stem = word[:-2]
    if word.endswith("es") and (
        re.search(r"(ss|x|zz|sh|ch|[^aeo]us)$", stem) or stem in _TAKES_OES or stem in _LOOK_PLURAL
    ):
        return stem
    return word[:-1]
