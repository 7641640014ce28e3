"""Systems that lose points only for being cased or spaced otherwise than the references."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import fmean

from nlgkit.english import join
from nlgkit.eval.comparison import Score, title
from nlgkit.eval.inputs.tokenizers import Tokens, tokenizer
from nlgkit.plugin.base import Corpus

#: One item's text on each side: a system's, and its references laid end to end.
_Pairs = Sequence[tuple[str, str]]

_ITEMS = 500
# Fewer names than this may be lower-cased by chance: "The Mill" is also "the mill".
_LEAST_NAMES = 10
# The share of the items with a token cut apart, from which BLEU moves by about a tenth of a point.
_HARMFUL = 0.02

_WORD = re.compile(r"[^\W\d_]+")
_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]{2,}")
_STOP = re.compile(r"\w( ?)[.,!?](?!\S)")


def typography(
    systems: Mapping[str, Sequence[str]], corpus: Corpus, scores: Mapping[str, Score]
) -> list[str]:
    """A warning for each difference from the references that the metrics of `scores` punish."""
    places = [at for at, item in enumerate(corpus.items) if item.references]
    places = places[:: len(places) // _ITEMS + 1]
    theirs = ["\n".join(corpus.items[at].references) for at in places]
    pairs = {
        name: [(texts[at], own) for at, own in zip(places, theirs, strict=True)]
        for name, texts in systems.items()
    }
    # A signature names all that changes a score, so it speaks for a plugin's metric too.
    settings = {m: s.signature.split("|") for m, s in scores.items() if s.score is not None}
    by_tokens = [m for m, own in settings.items() if f"tok:{corpus.tokenizer}" in own]
    by_case = [
        m
        for m, own in settings.items()
        if "case:mixed" in own
        or (m in by_tokens and "case:lc" not in own and corpus.tokenizer != "caption")
    ]
    return [
        *(_of_case(pairs, by_case, corpus) if by_case else ()),
        *(_of_spacing(pairs, corpus) if by_tokens else ()),
    ]


def _of_case(systems: Mapping[str, _Pairs], metrics: list[str], corpus: Corpus) -> Iterator[str]:
    # Under `caption` only chrF++ sees case, and a caption's one capital hardly moves it.
    tests = [_lowers_names] if corpus.tokenizer == "caption" else [_lowers_names, _lowers_all]
    lost = "Case counts in " + (title(metrics[0]) if len(metrics) == 1 else "these scores")
    for sides, said in _both_ways(systems, "lower-cased"):
        if names := [name for name, pairs in sides.items() if any(is_(pairs) for is_ in tests)]:
            yield f"{said(names)}. {lost}, which can turn a ranking over. Add --lowercase."


def _of_spacing(systems: Mapping[str, _Pairs], corpus: Corpus) -> Iterator[str]:
    for sides, said in _both_ways(systems, "tokenised"):
        spaced = {name: pairs for name, pairs in sides.items() if _spaces_stops(pairs)}
        cuts = {name: _harmful_cut(pairs, corpus.tokens) for name, pairs in spaced.items()}
        if names := [name for name, cut in cuts.items() if cut]:
            cut, usual = cuts[names[0]], tokenizer("13a")
            better = "split" if any(_harmful_cut(spaced[n], usual) for n in names) else "13a"
            caseless = " --lowercase" * (corpus.tokenizer == "caption" and not corpus.lowercase)
            yield (
                f'{said(names)}. With the tokenizer {corpus.tokenizer}, "{cut}" does not match '
                f'"{cut.replace(" ", "")}", which can turn a ranking over. '
                f"Add --tokenize {better}{caseless}."
            )


def _both_ways(
    systems: Mapping[str, _Pairs], trait: str
) -> Iterator[tuple[Mapping[str, _Pairs], Callable[[list[str]], str]]]:
    """The pairs with the systems' texts first, then the references first; and how to say which."""
    yield systems, lambda n: f"The texts of {join(n)} are {trait}, and the references are not"
    swapped = {name: [(b, a) for a, b in pairs] for name, pairs in systems.items()}
    yield swapped, lambda n: f"The references are {trait}, and the texts of {join(n)} are not"


def _lowers_all(pairs: _Pairs) -> bool:
    lowered = [a.islower() and not b.islower() for a, b in pairs if a.strip() and b.strip()]
    return 2 * sum(lowered) > len(lowered)


def _lowers_names(pairs: _Pairs) -> bool:
    """Whether the first texts mostly have in lower case what the second have only as names."""
    lowered = []
    for one, other in pairs:
        names = _names(other)
        words = set(_WORD.findall(one) if names else ())
        lowered += [name not in words for name in names if {name, name.lower()} & words]
    return sum(lowered) >= max(_LEAST_NAMES, len(pairs) / 10) and fmean(lowered) > 0.5


@lru_cache(maxsize=4 * _ITEMS)  # every system is set against the same references
def _names(text: str) -> frozenset[str]:
    names = {word for word in _INSIDE_SENTENCE.findall(text) if word[0].isupper()}
    common = (word.title() for word in _WORD.findall(text) if word.islower()) if names else ()
    return frozenset(names.difference(common))


def _spaces_stops(pairs: _Pairs) -> bool:
    """Whether only the first texts mostly put a space before a stop or a comma."""
    first, second = ([*_STOP.findall("\n".join(pair[side] for pair in pairs))] for side in (0, 1))
    return 2 * first.count(" ") > len(first) and 2 * second.count(" ") <= len(second)


def _harmful_cut(pairs: _Pairs, tokens: Callable[[str], Tokens]) -> str:
    """The commonest token that the first texts cut apart, if they cut many."""
    cuts = [cut for one, other in pairs if (cut := next(_cuts(one, other, tokens), ""))]
    return max(cuts, key=cuts.count) if len(cuts) > _HARMFUL * len(pairs) else ""


def _cuts(spaced: str, whole: str, tokens: Callable[[str], Tokens]) -> Iterator[str]:
    words, whole = spaced.split(), whole.lower()
    for size in (3, 2):
        for at in range(len(words) - size + 1):
            cut, joined = (gap.join(words[at : at + size]) for gap in (" ", ""))
            if not joined.isalnum() and joined.lower() in whole and tokens(cut) != tokens(joined):
                yield cut
