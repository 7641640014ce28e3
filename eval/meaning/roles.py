"""Whether a text has a fact the wrong way round. Entailment models often miss who did what.

It answers only where the text joins the two names by the predicate's own word.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from nlgkit import english
from nlgkit.english import lexicon, verbs
from nlgkit.english.dictionary import holds
from nlgkit.english.splitting import split
from nlgkit.eval.grounding import Span, listed
from nlgkit.eval.meaning.passage import Passage
from nlgkit.eval.meaning.statements import Assertion
from nlgkit.facts.predicates import predicate_words
from nlgkit.facts.values import sort_of

_PREPOSITIONS = lexicon.words("function_words", "prepositions")
_MUTUAL = frozenset(listed("mutual"))
_FILLERS = frozenset(
    {"a", "an", "the", "also", "which", "who", "that", "been", "being", "one", ","}
)
_BE = frozenset({"is", "was", "are", "were"})
# "A is a type of B" makes B the type, where "A is a leader of B" makes A the leader.
_KINDS = frozenset({"type", "kind", "sort", "class", "category", "form", "genre", "species"})
_ENDING = re.compile(r"(?<=\w{3})(?:[eo]rs?|ed|es|s|e|ing)$")
_LONGEST_GAP = 60


def is_mutual(predicate: str) -> bool:
    """Whether it holds both ways, as `spouse` and `near` do."""
    return any(word.lower() in _MUTUAL for word in predicate_words(predicate))


def has_roles(passage: Passage, fact: Assertion) -> bool:
    """Whether the text has both of the fact's names, and it matters which is which."""
    ends = fact.subject, fact.object
    if not all(e and e.kind == "name" and passage.named_at(e) for e in ends) or not fact.object:
        return False
    is_both_ways = any(other.fact == fact.fact[::-1] for other in passage.assertions)
    return not (is_both_ways or is_mutual(fact.predicate) or sort_of(fact.object.noun) != "other")


def reversals(passage: Passage, fact: Assertion) -> list[Span]:
    """Where the text turns the fact round, unless it also has it rightly."""
    if not has_roles(passage, fact):
        return []
    found = list(_readings(passage, fact))
    return [] if any(is_right for _, is_right in found) else [span for span, _ in found]


def _readings(passage: Passage, fact: Assertion) -> Iterator[tuple[Span, bool]]:
    assert fact.object
    words = [word.lower() for word in predicate_words(fact.predicate)]
    for subject, other in product(passage.named_at(fact.subject), passage.named_at(fact.object)):
        first, second = sorted([subject, other])
        if 0 < second[0] - first[1] < _LONGEST_GAP:
            before = _words(passage.text[max(0, first[0] - _LONGEST_GAP) : first[0]])
            gap = _words(passage.text[first[1] : second[0]])
            if (leads := _subject_leads(words, before, gap)) is not None:
                yield (first[0], second[1]), leads == (first == subject)


def _words(text: str) -> list[str]:
    words = split(text.lower().replace("of which", "whose"), punctuation=True)
    return [word for word in words if word not in _FILLERS]


def _subject_leads(predicate: list[str], before: list[str], gap: list[str]) -> bool | None:
    """Whether these words put the fact's subject first. None if they are not the predicate's."""
    own = [word for word in predicate if word not in _FILLERS | _BE]
    said = [word for word in gap if word not in _BE]
    if not own:
        return None
    if own[-1] in _PREPOSITIONS and said == own:
        return True
    said = said[1:] if said[:1] in (["has"], ["had"]) else said
    # Its verb may be in either voice: a director directs, and what is "directed by" someone too.
    is_done_to = own[1:] == ["by"] or (not own[1:] and own[0].endswith(("er", "or")))
    is_done_by = not own[1:] and verbs.is_finite(own[0]) and not _is_heading(own[0])
    if (is_done_to or is_done_by) and said and _stem(said[0]) == _stem(own[0]):
        if said[1:] == ["by"]:
            return is_done_to
        if not said[1:] and _BE.isdisjoint(gap) and verbs.is_finite(said[0]):
            return is_done_by
    if said == [*own, "of"] and gap[0] not in ("has", "had"):
        return None if own[-1] in _KINDS else False
    if said == ["'s", *own] or (before[-len(own) - 1 :] == [*own, "of"] and gap and not said):
        return True
    return None


def _is_heading(word: str) -> bool:
    """A present form may be a plural noun: a team's `sponsors` are who sponsor it."""
    return not verbs.is_past(word) and holds(english.singular(word), "people")


def _stem(word: str) -> str:
    return _ENDING.sub("", word)
