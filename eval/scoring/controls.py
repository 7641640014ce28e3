"""Control rows: people against each other, two texts that ignore the input, and bare names."""

from __future__ import annotations

import random
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median_low

import numpy as np

from nlgkit.eval.comparison import BARE_NAMES, PEOPLE, SystemRow
from nlgkit.eval.scoring.significance import drawing_order
from nlgkit.facts import display
from nlgkit.facts.tidying import tidied
from nlgkit.plugin.base import Corpus, Item
from nlgkit.plugin.registry import Registry
from nlgkit.scene import is_placeholder

TYPICAL, SALAD = "typical-reference", "word-salad"
NAMES = (PEOPLE, TYPICAL, SALAD)

# Sets with 50 references an item would otherwise cost as much as 50 systems.
MOST_TURNS = 8
# The typical reference is the best of this many, tried on this many items; of fewer, if that
# would mean reading more than this many words.
CANDIDATES = 100
TRIAL_ITEMS = 200
_TRIAL_WORDS = 2_000_000


@dataclass(frozen=True)
class Turn:
    """One reference of each item, to be scored against the item's others."""

    corpus: Corpus
    texts: list[str]
    #: Where each item stands among all the items.
    places: list[int]
    #: False for an item that has run out of references. It stays for CIDEr's word frequencies.
    counted: list[bool]


def make_controls(
    registry: Registry, corpus: Corpus, seed: int, systems: Sequence[SystemRow] = ()
) -> list[SystemRow]:
    """The controls that the references and scenes allow. A system may itself be `bare-names`."""
    rows = _from_references(registry, corpus, seed)
    is_taken = any(row.name == BARE_NAMES for row in systems)
    if corpus.items and all(item.scene for item in corpus.items) and not is_taken:
        about = "Each scene's nouns, names and values, with no predicate. It relates nothing."
        rows.append(SystemRow(BARE_NAMES, "control", about))
    return rows


def control_texts(row: SystemRow, items: Sequence[Item]) -> list[str]:
    """For people, one reference of each item."""
    if row.name == BARE_NAMES:
        return list(map(_bare_names, items))
    return [
        shuffled(item.references)[0] if row.constant is None else row.constant for item in items
    ]


def _bare_names(item: Item) -> str:
    entities = tidied(item.scene).entities if item.scene else ()
    return ", ".join(display(entity) for entity in entities if not is_placeholder(entity.noun))


def _from_references(registry: Registry, corpus: Corpus, seed: int) -> list[SystemRow]:
    if not corpus.items or not all(item.references for item in corpus.items):
        return []
    several = sum(len(item.references) > 1 for item in corpus.items)
    people = "Each reference against the item's others, so with one reference fewer than a system."
    if 0 < several < len(corpus.items):
        people += f" Only the {several:,} of {len(corpus.items):,} items with two or more count."
    typical = (
        f"One reference for every item: the best by mean BLEU of up to {CANDIDATES} drawn. "
        "Its own item scores it against the other references, if there are any."
    )
    salad = "The references' commonest words, for every item."
    return [
        SystemRow(PEOPLE, "control", people),
        SystemRow(TYPICAL, "control", typical, constant=_typical(registry, corpus, seed)),
        SystemRow(SALAD, "control", salad, constant=_salad(corpus)),
    ]


def on_people(items: Sequence[Item]) -> str:
    if any(len(item.references) > 1 for item in items):
        return "People have one reference fewer than the systems."
    return "People have no score, since no item has two references."


def turns(corpus: Corpus) -> Iterator[Turn]:
    """Holds out one reference of each item, then another, and so on."""
    places = [at for at, item in enumerate(corpus.items) if len(item.references) > 1]
    items = [corpus.items[at] for at in places]
    for turn in range(min(MOST_TURNS, max((len(item.references) for item in items), default=0))):
        texts, rest = [], []
        for item in items:
            others = shuffled(item.references)
            texts.append(others.pop(turn % len(others)))
            rest.append(replace(item, references=tuple(others)))
        counted = [turn < len(item.references) for item in items]
        yield Turn(replace(corpus, items=tuple(rest)), texts, places, counted)


def shuffled(references: Sequence[str]) -> list[str]:
    """In an order that depends on the texts alone, and not on the file that they came from."""
    return sorted(references, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))


def without(corpus: Corpus, text: str) -> Corpus:
    """The corpus without this reference. On a small set, matching itself would flatter it."""
    items = list(corpus.items)
    for at, item in enumerate(items):
        if text in item.references and (rest := tuple(r for r in item.references if r != text)):
            items[at] = replace(item, references=rest)
    return replace(corpus, items=tuple(items))


def _typical(registry: Registry, corpus: Corpus, seed: int) -> str:
    draw = random.Random(seed)
    pool = sorted({text for item in corpus.items for text in item.references})
    usual = median_low(map(len, pool))
    pool = [text for text in pool if len(text) <= 2 * usual]
    items = [corpus.items[at] for at in drawing_order(corpus.items)]
    trial = draw.sample(items, min(TRIAL_ITEMS, len(items)))
    words = sum(len(corpus.tokens(text)) for item in trial for text in item.references)
    candidates = max(1, min(CANDIDATES, len(pool), _TRIAL_WORDS // max(words, 1)))
    bleus = [registry.metric(f"bleu-{order}")[1] for order in (1, 2, 3, 4)]

    def merit(text: str) -> float:
        # A text gets no credit for matching itself.
        others = replace(corpus, items=tuple(i for i in trial if text not in i.references))
        if not others.items:
            return 0.0
        texts = [text] * len(others.items)
        return sum(b.combine(np.sum(b.statistics(texts, others), axis=0).tolist()) for b in bleus)

    return max(draw.sample(pool, candidates), key=merit)


def _salad(corpus: Corpus) -> str:
    """A text of the usual length, of the words that the most items allow, repeats included."""
    allowed: Counter[tuple[str, int]] = Counter()
    lengths = []
    for item in corpus.items:
        uses = set()
        for words in map(corpus.tokens, item.references):
            lengths.append(len(words))
            uses |= {(word, nth) for word, count in Counter(words).items() for nth in range(count)}
        allowed.update(uses)
    ranked = sorted(allowed, key=lambda use: (-allowed[use], use))
    return " ".join(word for word, _ in ranked[: median_low(lengths)])
