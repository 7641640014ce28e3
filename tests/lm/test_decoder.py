from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import UsageError
from nlgkit.lm import Decoder, load_model

PHRASES = ["", "the", "a", "is", "is the", "cow", "near", "near a tree", "w7", "quokka"]
slots = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=4, unique=True)
lattices = st.lists(st.lists(slots, max_size=5), min_size=1, max_size=2)


@cache
def opened(path):
    model = load_model(path)
    return model, Decoder(model)


@given(lattices, st.integers(1, 6))
def test_the_search_equals_enumeration(arpa, lattices, n):
    model, decoder = opened(arpa)
    texts = {" ".join(filter(None, path)) for slots in lattices for path in product(*slots)}
    scores = {text: model.score(text) / (len(text.split()) + 1) for text in texts}
    found = decoder.best(*lattices, n=n)
    assert [c.score for c in found] == pytest.approx(sorted(scores.values(), reverse=True)[:n])
    assert [c.score for c in found] == pytest.approx([scores[c.text] for c in found])
    assert len({c.text for c in found}) == len(found)


def test_no_sentences_is_a_wrong_call():
    with pytest.raises(UsageError, match="at least 1"):
        Decoder(load_model()).best([["cow"]], n=0)


@given(
    st.lists(st.dictionaries(st.sampled_from(PHRASES), st.integers(-2, 0), min_size=1), max_size=3)
)
def test_rewards_and_handicaps_add_up(arpa, slots):
    model, scores = opened(arpa)[0], {}
    for path in product(*(slot.items() for slot in slots)):
        text = " ".join(phrase for phrase, _ in path if phrase)
        score = model.score(text) + 1.5 * len(text.split()) + sum(weight for _, weight in path)
        scores[text] = max(score, scores.get(text, score))
    [best] = Decoder(model, reward=1.5).best(slots)
    assert [best.score, scores[best.text]] == pytest.approx([max(scores.values())] * 2)
