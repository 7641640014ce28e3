"""Whether a text says yes or no to a predicate: "is not family-friendly", "does not smoke"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from nlgkit import english
from nlgkit.english.splitting import split
from nlgkit.english.verbs import AUXILIARIES, lemma
from nlgkit.facts import predicate_words
from nlgkit.facts.flags import is_flag, is_yes

Words = tuple[str, ...]

# The other answers, such as N and 0, may also be a direction or a count.
_ANSWERS = frozenset({"yes", "no", "true", "false"})

_NEGATIONS = frozenset({"not", "no", "never", "without", "neither", "nor", "lack", "lacks"})
_PREFIXES = ("non", "un", "in", "im", "dis")
_ARTICLES = frozenset({"a", "an", "the"})
_LABELS = frozenset({"flag", "indicator", "status", "yn"})
_LIGHT = AUXILIARIES | _ARTICLES | _LABELS | {"been", "with", "of", "to", "in", "on", "for", "by"}
_JOINTS = frozenset({"and", "but", "yet", "while", "though", "although", "which", "who", "that"})
_ENDS = _JOINTS | set(".,;:!?()")
_LINKS = frozenset({"is", "are", "was", "were", ":", "=", "of"})
# What may follow "Bluetooth is not".
_PRESENT = _ENDS | {"available", "included", "supported", "present", "offered", "provided"}
# How many words a negation reaches over, and how many may come between a predicate's own.
_REACH, _GAP = 6, 3


def answer_of(predicate: str, value: str) -> bool | None:
    """The yes or no that a value gives, if it may be one."""
    if value.lower() == "none":  # "has no villains"
        return False
    is_count = value[0] == "1" and predicate_words(predicate)[0] not in AUXILIARIES
    return is_yes(value) if is_flag(value) and not is_count else None


def is_only_answer(value: str, text: str) -> bool:
    """Whether the bare word proves nothing: it is no name here, as in "played with Yes"."""
    return value.lower() in _ANSWERS and not (value.istitle() and re.search(rf"\w {value}\b", text))


def denies(text: str) -> bool:
    """Whether it has any word of negation."""
    return not _NEGATIONS.isdisjoint(_words(text))


def answers(text: str, predicate: str, rivals: Iterable[str] = ()) -> set[bool]:
    """What the text says, wherever it has the predicate's words.

    A compound may change its first word, as "pet-safe" does to "dog-safe", unless one of the
    `rivals`, the scene's other predicates, ends as it does.
    """
    words, (wanted, negated) = _words(text), _content(predicate)
    places = list(_places(words, wanted))
    if not places and len(wanted) == 2 and all(_content(r)[0][-1] != wanted[1] for r in rivals):
        plain = _LIGHT | _ENDS | _NEGATIONS
        heads = (at for at, _ in _places(words, wanted[1:]) if at and words[at - 1] not in plain)
        places = [(at - 1, at) for at in heads]
    return {_answer(words, *place, wanted, negated) for place in places}


@lru_cache(maxsize=4096)
def _content(predicate: str) -> tuple[Words, bool]:
    """The words that carry the sense, and whether the predicate is itself negative."""
    words = _words(" ".join(predicate_words(predicate))) or (predicate,)
    full = tuple(w for w in words if w not in _LIGHT and w not in _NEGATIONS and w != "non")
    return full or words, bool(full) and not (_NEGATIONS | {"non"}).isdisjoint(words)


@lru_cache(maxsize=256)
def _words(text: str) -> Words:
    plain = re.sub(r" ?n ?['’] ?t\b|(?<=\bcan)not\b", " not", text.casefold())
    plain = re.sub(r"\bnot (?:only|just)\b|\bno doubt\b|['’]s\b", " ", plain)
    plain = re.sub(r"\bout[- ]of\b(?! \d)", "not", plain).replace("wi-fi", "wifi")
    plain = plain.replace(" not not ", " ")  # "is not out of print"
    # The commas of "no lift, pool or gym" do not end the negation.
    plain = re.sub(r",(?=(?: \w+(?: \w+)?,){0,9}(?: \w+(?: \w+)?)? n?or\b)", " or", plain)
    return tuple(word for word in split(plain, parts=True, punctuation=True) if word not in "-_")


def _places(words: Words, wanted: Words) -> Iterator[tuple[int, int]]:
    """The first and last word of each short stretch that has all the wanted ones, in any order."""
    last: dict[str, int] = {}
    for at, word in enumerate(words):
        if word in _ENDS and word not in wanted:
            last.clear()
        for own in wanted:
            if _is_form(word, own) or _is_opposite(word, own):
                last[own] = at
        is_whole = last.keys() == {*wanted} and at in last.values()
        if is_whole and at - min(last.values()) < len(wanted) + _GAP:
            yield min(last.values()), at


def _answer(words: Words, first: int, last: int, wanted: Words, negated: bool) -> bool:
    after = [word for word in words[last + 1 : last + 12] if word not in _LABELS] + [".", ".", "."]
    if after[0] == "of" and "is" in after and _ENDS.isdisjoint(after[: after.index("is")]):
        after = after[after.index("is") :]  # "The status of Ann Lee is ..."
    linked = after[0] in _LINKS
    # "Its smoking status is no."
    if after[linked] in _ANSWERS and after[linked + 1] in _ENDS:
        return is_yes(after[linked])
    is_absent = linked and after[1] == "not" and after[2] in _PRESENT
    signs = [negated, is_absent, after[0] == "free", words[first - 1 : first] == ("non",)]
    for word in words[first : last + 1]:
        signs += [word in _NEGATIONS, any(_is_opposite(word, own) for own in wanted)]
    return sum(signs) % 2 == _follows_negation(words, first)


def _follows_negation(words: Words, at: int) -> bool:
    for word in reversed(words[max(0, at - _REACH) : at]):
        # A verb starts afresh, but for the bare one of "does not have".
        if word in _NEGATIONS or word in _ENDS or word in ("is", "are", "was", "has", "with"):
            return word in _NEGATIONS
    return False


@lru_cache(maxsize=2**14)
def _is_form(word: str, own: str) -> bool:
    return not _stems(word).isdisjoint(_stems(own))


@lru_cache(maxsize=2**14)
def _is_opposite(word: str, own: str) -> bool:
    """`unmarried`, `nonsmoker`."""
    rests = (word[len(prefix) :] for prefix in _PREFIXES if word.startswith(prefix))
    return len(own) > 3 and any(_is_form(rest, own) for rest in rests)


@lru_cache(maxsize=2**14)
def _stems(word: str) -> frozenset[str]:
    bare = re.sub(r"(?<=\w{3})(?:ing|ed|ers?|ly|ility|le|e)$", "", word)
    forms = {word, bare, lemma(word), english.singular(word)}
    return frozenset(form.removesuffix("e") for form in forms if form)
