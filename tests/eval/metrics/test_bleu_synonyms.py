from collections import Counter
from functools import reduce
from operator import or_

from hypothesis import given, settings
from hypothesis import strategies as st

import nlgkit
from nlgkit.eval.metrics.bleu import matched_ngrams, most_pairs
from nlgkit.eval.synonyms import Synonyms

# A chain, so that being a synonym is not transitive.
CHAIN = Synonyms(["ab", "bc", "cd"], {}, "chain")
WORDS = st.lists(st.sampled_from("abcde"), min_size=1, max_size=6)


def grams(words, order):
    return Counter(tuple(words[at : at + order]) for at in range(len(words) - order + 1))


def same(gram, other):
    return all(
        a == b or {a, b} in ({"a", "b"}, {"b", "c"}, {"c", "d"})
        for a, b in zip(gram, other, strict=True)
    )


def most_by_trying_all(wanted, spare):
    if not wanted:
        return 0
    first, *rest = wanted
    paired = (1 + most_by_trying_all(rest, spare - Counter([o])) for o in spare if same(first, o))
    return max([most_by_trying_all(rest, spare), *paired])


def slowly(words, references, order):
    own, each = grams(words, order), [grams(reference, order) for reference in references]
    pool = reduce(or_, each)
    cap = Counter({g: max(sum(n for o, n in c.items() if same(g, o)) for c in each) for g in own})
    exact = own & pool
    return exact.total() + most_by_trying_all(list(((own & cap) - exact).elements()), pool - exact)


@settings(max_examples=300)
@given(WORDS, st.lists(WORDS, min_size=1, max_size=3))
def test_counts_equal_a_search_of_every_pairing(words, references):
    plain = [
        (grams(words, n) & reduce(or_, (grams(r, n) for r in references))).total()
        for n in (1, 2, 3)
    ]
    found = matched_ngrams(words, references, CHAIN, 3) or plain
    assert found == [slowly(words, references, order) for order in (1, 2, 3)]


def test_earlier_pairs_give_way():
    links = {"x": ["p", "q"], "y": ["q", "r"], "z": ["p"]}
    assert most_pairs(dict.fromkeys(links, 2), dict.fromkeys("pqr", 2), links) == 6


TEXTS = st.lists(
    st.sampled_from(
        ["a", "cell", "phone", "phones", "cellphone", "table", "dining", "sofa", "couch"]
    ),
    min_size=1,
    max_size=7,
).map(" ".join)


@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=3), st.integers(1, 4))
def test_never_below_plain_bleu(text, references, order):
    names = [f"bleu-{order}", f"bleu-{order}-syn"]
    plain, with_synonyms = nlgkit.score([text], [references], metrics=names).values()
    assert plain.score <= with_synonyms.score <= 100
