"""A text's sentences and clauses, found without a parser, in any case and spacing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from nlgkit.english import classes, lexicon, verbs
from nlgkit.english.splitting import spans
from nlgkit.eval.grounding import Span

_END = re.compile(
    r"[.!?]+[\"'”’)]*(?=\s|$)|(?<=[a-z\d)]{2})\.(?=[A-Z][a-z])|\n\s*\n|\n(?=\W|[A-Z])"
)
_SHORTENED = re.compile(
    r"(?i)(?:^|[\s.(])(?:[^\W\d]|mrs?|ms|dr|prof|jr|sr|st|mt|ft|vs|inc|co|corp|ltd|bros|approx"
    r"|ph|jan|feb|aug|sept?|oct|nov|dec)$"
)
_OPENERS = re.compile(r"\s+(?:The|It|Its|He|She|His|Her|They|Their|This|There|In|An?)\s")
_GOES_ON = re.compile(r" +(?:is|was|are|were|has|have|had)\b")
_JOINTS = frozenset(
    {"and", "but", "yet", "while", "whereas", "although", "though", "so", "because"}
)
_RELATIVES = frozenset({"which", "who", "that"})
_BETWEEN = _JOINTS | set(",;.!?")
_SUBJECTS = frozenset({"he", "she", "it", "they", "there", "his", "her", "its", "their", "this"})
_ADVERBS = frozenset({"also", "then", "later", "now", "still", "never", "once", "often", "thus"})
_PREPOSITIONS = lexicon.words("function_words", "prepositions")
_DETERMINERS = lexicon.words("function_words", "determiners")


class TextClause(NamedTuple):
    """A clause's place in the text, and that of the words which make it a sentence."""

    start: int
    end: int
    lead: tuple[Span, ...] = ()

    @property
    def parts(self) -> tuple[Span, ...]:
        return *self.lead, (self.start, self.end)


class _Token(NamedTuple):
    start: int
    end: int
    #: In lower case, and empty within a name.
    word: str


def sentence_spans(text: str, names: Sequence[Span] = (), most: int = 10**9) -> list[Span]:
    """No sentence ends inside one of the `names`. One of over `most` words is cut in pieces."""
    inside = {at for start, end in names for at in range(start, end - 1)}
    ends = [0]
    for found in _END.finditer(text):
        if _GOES_ON.match(text, found.end()):
            continue
        is_short = found[0] == "." and _SHORTENED.search(
            text[max(0, found.start() - 8) : found.start()]
        )
        if found.start() not in inside and (not is_short or _OPENERS.match(text, found.end())):
            ends.append(found.end())
    found_spans = []
    for start, end in zip(ends, [*ends[1:], len(text)], strict=True):
        words = [m.span() for m in re.compile(r"\S+").finditer(text, start, end)]
        pieces = -(-len(words) // most)
        size = -(-len(words) // (pieces or 1))
        for at in range(0, len(words), size or 1):
            found_spans.append((words[at][0], words[min(at + size, len(words)) - 1][1]))
    return [(a, b) for a, b in found_spans if re.search(r"[^\W_]", text[a:b])]


def claims(text: str, sentences: Sequence[Span], names: Sequence[Span]) -> Iterator[TextClause]:
    """Each clause with a verb of its own. A sentence that cannot be cut safely is one claim."""
    name_ends = dict(names)
    for start, end in sentences:
        tokens: list[_Token] = []
        for a, b in spans(text[start:end], punctuation=True):
            a, b = a + start, b + start
            if not tokens or a >= tokens[-1].end:
                name = name_ends.get(a)
                tokens.append(_Token(a, min(name or b, end), "" if name else text[a:b].lower()))
        yield from _clauses(tokens)


def _clauses(tokens: Sequence[_Token]) -> Iterator[TextClause]:
    words = [token.word for token in tokens]
    first, lead = 0, tuple[Span, ...]()
    while True:
        verb = first if lead else _main_verb(words, first)
        cuts = (_cut(words, at) for at in range(verb + 1, len(words)))
        end, after, kind = next(filter(None, cuts), (len(words), 0, "end"))
        last = max((n for n in range(first, end) if words[n] not in _BETWEEN), default=first)
        yield TextClause(tokens[first].start, tokens[last].end, lead)
        if kind == "end":
            return
        if kind == "verb":
            subject = lead[0] if lead else _subject(tokens[first:verb])
            # "was written by Ann and published by Acme" shares its "was".
            copulas = (t[:2] for t in tokens[:end] if t.word in ("is", "was", "are", "were"))
            is_passive = _is_passive(words, _skipping(words, after, _ADVERBS))
            lead = subject, *islice(copulas, is_passive)
        else:
            lead = ()
        first = after


def _main_verb(words: Sequence[str], first: int) -> int:
    """Where it is, or the end. In "Acme, which is in Ohio, makes toys" it is the second verb."""
    skipped = 0
    for at in range(first + 1, len(words)):
        if words[at] in _RELATIVES or words[at] in ("whose", "where"):
            skipped = at
        elif (
            _is_verb(words, at)
            and not (words[at - 1] in _BETWEEN and _is_passive(words, at))
            and (not skipped or (words[at - 1] == "," and at > skipped + 2))
        ):
            return at
    return len(words)


def _cut(words: Sequence[str], at: int) -> tuple[int, int, str] | None:
    """If a clause ends here: where, where the next one starts, and what that starts with."""
    if words[at] not in _JOINTS and words[at] not in (",", ";"):
        return None
    after = _skipping(words, at + 1, _JOINTS)
    if after >= len(words):
        return None
    is_joined = after > at + 1 or words[at] != ","
    verb = _skipping(words, after, _ADVERBS)
    if _is_verb(words, verb) and (is_joined or words[verb] in verbs.AUXILIARIES):
        # After "who" or "which", it is not known whose verb it is.
        is_inner = any(w in _RELATIVES for w in words[max(0, at - 12) : at])
        # "One of them, is Bob" has a stray comma.
        is_inner |= not is_joined and "and" in words[max(0, at - 7) : at]
        return None if is_inner else (at, after, "verb")
    if words[at] == ";" or _opens_clause(words, after, is_joined=is_joined):
        return at, after, "subject"
    return None


def _subject(tokens: Sequence[_Token]) -> Span:
    """What comes before the verb, without an opening phrase or one in apposition."""
    tokens = tokens[:-1] if tokens[1:] and verbs.is_adverb(tokens[-1].word) else tokens
    runs = groupby(tokens, lambda token: token.word in (",", ";"))
    parts = [list(run) for is_comma, run in runs if not is_comma] or [list(tokens)]
    opening = tokens[0].word
    part = parts[-1 if opening in _PREPOSITIONS or verbs.is_participle(opening) else 0]
    return part[0].start, part[-1].end


def _skipping(words: Sequence[str], at: int, passed: frozenset[str]) -> int:
    while at < len(words) and (
        words[at] in passed or (passed is _ADVERBS and verbs.is_adverb(words[at]))
    ):
        at += 1
    return at


def _is_verb(words: Sequence[str], at: int) -> bool:
    """Finite, as far as the word and the one before it tell."""
    if at >= len(words) or not (word := words[at]):
        return False
    if word in verbs.AUXILIARIES:
        return word != "may" or not any(w[:1].isdigit() for w in words[max(0, at - 2) : at + 2])
    before = words[at - 1] if at else ""
    if before in _DETERMINERS - {"that", "this"} or before in _PREPOSITIONS or before[:1].isdigit():
        return False
    is_last = words[at + 1 : at + 2] in ([], ["."], [","], ["and"])
    return verbs.is_past(word) or (bool(classes.present_of(word)) and not is_last)


def _is_passive(words: Sequence[str], at: int) -> bool:
    """As in "was written by Ann and published by Acme"."""
    verb, after = verbs.lemma(words[at]), words[at + 1 : at + 2]
    is_bare = bool(after) and after[0] in _PREPOSITIONS and verbs.is_participle(words[at])
    return is_bare and (after == ["by"] or verb not in verbs.INTRANSITIVE)


def _opens_clause(words: Sequence[str], at: int, *, is_joined: bool) -> bool:
    """A subject and its verb: "it is", "the mayor of Rome is". Not the end of a list: "and Bob"."""
    if at >= len(words) or not (is_joined or words[at] in _SUBJECTS):
        return False
    for end in range(at + 1, min(at + 7, len(words))):
        if words[end] in verbs.AUXILIARIES or (_is_verb(words, end) and words[at] in _SUBJECTS):
            return _is_verb(words, end) and (words[end] not in ("are", "were") or end == at + 1)
        if words[end] in _JOINTS | _RELATIVES or words[end] in (",", "where", "whose"):
            break
    return False
