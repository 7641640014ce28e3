"""Mine the text potentials' tables from corpora, and choose their mix on held-out captions."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit.english import COLOURS, index, preposition_group
from nlgkit.english.splitting import split
from nlgkit.errors import InputError
from nlgkit.formats.corpus import read_corpus
from nlgkit.formats.text import filled_lines, read_lines
from nlgkit.frontend.crf.priors import AND, Counts, Frequencies, Mix, Priors, PriorTables
from nlgkit.frontend.training.syntax import BESIDE, child_of, meant_noun, subject_of
from nlgkit.models.parser import parse_lines
from nlgkit.progress import Progress

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


# Every tenth run of captions is held out. Runs, because neighbouring lines often share a photo.
HELD_OUT_EVERY = 10
RUN_LINES = 50
SHARES = tuple(step / 20 for step in range(21))
# With no held-out evidence for either kind of count, they weigh the same.
EVEN = 0.5
ADJECTIVES_A_NOUN = 10


def mine(
    captions: Sequence[Path],
    *,
    texts: Sequence[Path] = (),
    count_table: Path | None = None,
    progress: Progress | None = None,
) -> PriorTables:
    """`captions` are parsed. Strings are counted in them and in `texts`, or read from a table."""
    given = read_count_table(count_table) if count_table else None
    parsed, strings = Counts(), Counts()
    held_parsed, held_strings = Counts(), Counts()
    adjectives: Frequencies = Counter()
    for path in texts:
        for line in read_corpus(path):
            count_strings(line, strings)
    for path in captions:
        for at, doc in enumerate(parse_lines(read_corpus(path))):
            held = at // RUN_LINES % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
            count_parse(doc, held_parsed if held else parsed, adjectives)
            count_strings(doc.text, held_strings if held else strings)
            if progress and at % RUN_LINES == 0:
                progress(f"Counting {path.name}", at, None)
    if not (parsed.modifiers or parsed.relations):
        raise InputError("no line modifies or relates a noun that the front end knows", captions[0])
    mix = choose_mix(parsed, given or strings, held_parsed)
    return PriorTables(
        parsed + held_parsed, given or strings + held_strings, mix, _commonest(adjectives)
    )


def choose_mix(parsed: Counts, strings: Counts, held_out: Counts) -> Mix:
    """The shares under which the held-out captions' words are likeliest."""
    shares = sorted(SHARES, key=lambda share: abs(share - EVEN))
    fits = {s: log_likelihoods(Priors(parsed, strings, Mix(s, s)), held_out) for s in shares}
    return Mix(*(max(fits, key=lambda share: fits[share][kind]) for kind in (0, 1)))


def log_likelihoods(priors: Priors, counts: Counts) -> tuple[float, float]:
    """Of the modifiers given their nouns, and of the prepositions given their pairs."""
    modifiers = sum(
        count * math.log(probability)
        for (noun, word), count in counts.modifiers.items()
        if (probability := priors.modifier(noun, word))
    )
    relations = sum(
        count * math.log(priors.relation(a, group, b) / priors.pair_total(a, b))
        for (a, word, b), count in counts.relations.items()
        if (group := preposition_group(word))
    )
    return modifiers, relations


def _commonest(adjectives: Frequencies) -> Frequencies:
    kept: Frequencies = Counter()
    listed: Counter[str] = Counter()
    for (noun, adjective), count in adjectives.most_common():
        listed[noun] += 1
        if listed[noun] <= ADJECTIVES_A_NOUN:
            kept[noun, adjective] = count
    return kept


# The parsing potentials' counts: `amod` and `prep` dependencies between our words.


# Words outside the 16 that still place their subject.
_IMPLIED = {"at": "near", "behind": "near", "along": "near", "outside": "near"} | {
    "down": "on", "onto": "on", "through": "in", "into": "in",
}  # fmt: skip
_VERBS = {"ride": "on", "straddle": "on", "mount": "on", "hold": "near", "pet": "near"}
_NOMINAL = ("NOUN", "PROPN")


def count_parse(doc: Doc, counts: Counts, adjectives: Frequencies) -> None:
    """Adds one parsed line to the tallies."""
    for token in doc:
        if nouns := _nouns(token):
            words = list(_adjectives(token))
            adjectives.update(product(nouns, (word.lower_ for word in words if word.pos_ == "ADJ")))
            counts.modifiers.update(product(nouns, _modifiers(words)))
        if link := _link(token):
            subject, word, object = link
            counts.relations.update(
                product(_nouns(meant_noun(subject)), [word], _nouns(meant_noun(object)))
            )


def _nouns(token: Token) -> tuple[str, ...]:
    if token.pos_ not in _NOMINAL or token.dep_ in ("compound", "amod", "nmod"):
        return ()
    before = token.doc[token.i - 1].lower_ if token.i else ""
    return index.nouns_of(f"{before} {token.lower_}") or index.nouns_of(token.lower_)


def _adjectives(token: Token) -> Iterator[Token]:
    """The words before a noun that describe it. The parser calls many a colour a compound."""
    for child in token.lefts:
        if child.dep_ in ("amod", "compound", "nmod"):
            yield child
            yield from (word for word in child.conjuncts if child.i < word.i < token.i)


def _modifiers(words: list[Token]) -> list[str]:
    known = index.modifiers()
    found = list(dict.fromkeys(known[w.lower_] for w in words if w.lower_ in known))
    colours = [word for word in found if word in COLOURS]
    return [*found, AND.join(colours)] if len(colours) == 2 else found


def _link(token: Token) -> tuple[Token, str, Token] | None:
    """Subject, preposition and object, if this token is a preposition or a verb that means one."""
    if token.dep_ == "prep" and (object := child_of(token, "pobj")):
        head = token.head
        word = index.prepositions().get(token.lower_) or _IMPLIED.get(token.lower_)
        if phrase := index.prepositions().get(f"{head.lower_} {token.lower_}"):  # "next to"
            word, head = phrase, head.head
        elif token.lower_ == "at" and head.lemma_ in ("look", "stare", "smile", "point"):
            return None
        if word and object.lower_ in BESIDE:
            word = "near"
        subject = _placed(head)
    elif token.pos_ == "VERB" and (word := _VERBS.get(token.lemma_)):
        agent = child_of(token, "agent")
        if agent:  # passive: "a horse ridden by a man"
            subject, object = child_of(agent, "pobj"), subject_of(token)
        else:
            subject, object = subject_of(token), child_of(token, "dobj")
    else:
        return None
    return (subject, word, object) if subject and word and object else None


def _placed(head: Token) -> Token | None:
    """What a preposition places: its noun, its verb's object, or else that verb's subject.

    So both "a man flies a kite in the sky" and "a kite is flown in the sky" place the kite.
    """
    if head.pos_ in _NOMINAL:
        return head
    return child_of(head, "dobj") or subject_of(head)


# The search potentials' counts: exact strings such as "brown dog" and "dog on the grass".


_ROW = re.compile(r"([^\t,;]+)[\t,;] *(\d{1,18})\s*")
_ARTICLES = ("a", "an", "the")
_LONGEST_PHRASE = 4  # "on the top of"


def count_strings(text: str, counts: Counts, times: int = 1) -> None:
    """Adds each string of ours that the text holds."""
    # Without its numbers, "dog on 2 chairs" counts too.
    words = [w for w in split(text.lower(), parts=True, punctuation=True) if not w.isdigit()]
    starts, end = _noun_starts(), 0
    for at, word in enumerate(words):
        if at < end or word not in starts or not (found := _match(words, at, index.nouns())):
            continue
        nouns, end = index.nouns_of(found[0]), found[1]
        for key in product(nouns, _modifiers_before(words, at)):
            counts.modifiers[key] += times
        if link := _match(words, end, index.prepositions()):
            preposition, after = index.prepositions()[link[0]], link[1]
            after += after < len(words) and words[after] in _ARTICLES
            if other := _match(words, after, index.nouns()):
                for triple in product(nouns, [preposition], index.nouns_of(other[0])):
                    counts.relations[triple] += times


def read_count_table(path: Path) -> Counts:
    """A user's own hit counts: a string, a tab or comma, and a count on each line."""
    counts = Counts()
    for at, (place, line) in enumerate(filled_lines(read_lines(path))):
        if row := _ROW.fullmatch(line):
            count_strings(row[1], counts, int(row[2]))
        elif at:  # the first line may be a header
            raise InputError("expected a string, a tab and a count", path, place)
    if not (counts.modifiers or counts.relations):
        raise InputError('no row holds a string like "brown dog" or "dog on grass"', path)
    return counts


@cache
def _noun_starts() -> frozenset[str]:
    return frozenset(form.split()[0] for form in index.nouns())


def _match(words: list[str], at: int, phrases: Container[str]) -> tuple[str, int] | None:
    """The longest phrase that starts here, and where it ends."""
    for end in range(min(at + _LONGEST_PHRASE, len(words)), at, -1):
        if (phrase := " ".join(words[at:end])) in phrases:
            return phrase, end
    return None


def _modifiers_before(words: list[str], at: int) -> Iterator[str]:
    known = index.modifiers()
    if at and (last := known.get(words[at - 1])):
        yield last
        first = known.get(words[at - 3]) if at > 2 and words[at - 2] == "and" else None
        if first in COLOURS and last in COLOURS and first != last:
            yield from (first, AND.join((first, last)))
