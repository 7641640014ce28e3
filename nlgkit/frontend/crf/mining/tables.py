"""Counts whole corpora, and chooses the mix of the two kinds of count on held-out captions."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from nlgkit.english import preposition_group
from nlgkit.errors import InputError
from nlgkit.formats.text import read_lines
from nlgkit.frontend.crf.counts import Counts, Mix, Tables, Tally
from nlgkit.frontend.crf.mining.parsed import count_parse
from nlgkit.frontend.crf.mining.strings import count_strings, read_count_table
from nlgkit.frontend.crf.priors import Priors
from nlgkit.models.parser import parse_lines
from nlgkit.progress import Progress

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
) -> Tables:
    """`captions` are parsed. Strings are counted in them and in `texts`, or read from a table."""
    given = read_count_table(count_table) if count_table else None
    parsed, strings = Counts(), Counts()
    held_parsed, held_strings = Counts(), Counts()
    adjectives: Tally = Counter()
    for path in texts:
        for line in read_lines(path):
            count_strings(line, strings)
    for path in captions:
        for at, doc in enumerate(parse_lines(read_lines(path))):
            held = at // RUN_LINES % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
            count_parse(doc, held_parsed if held else parsed, adjectives)
            count_strings(doc.text, held_strings if held else strings)
            if progress and at % RUN_LINES == 0:
                progress(f"Counting {path.name}", at, None)
    if not (parsed.modifiers or parsed.relations):
        raise InputError("no line modifies or relates a noun that the front end knows", captions[0])
    mix = choose_mix(parsed, given or strings, held_parsed)
    return Tables(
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


def _commonest(adjectives: Tally) -> Tally:
    kept: Tally = Counter()
    listed: Counter[str] = Counter()
    for (noun, adjective), count in adjectives.most_common():
        listed[noun] += 1
        if listed[noun] <= ADJECTIVES_A_NOUN:
            kept[noun, adjective] = count
    return kept
