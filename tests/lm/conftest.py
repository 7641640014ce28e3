import random

import pytest

from nlgkit.lm import train


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Random sentences over a Zipfian vocabulary, varied enough to give real discounts."""
    rng = random.Random(0)
    words = ["the", "a", "is", "cow", "near", "tree", *(f"w{n}" for n in range(300))]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    lines = (" ".join(rng.choices(words, weights, k=rng.randint(1, 8))) for _ in range(500))
    path = tmp_path_factory.mktemp("lm") / "corpus.txt"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="session", params=[(2, 1), (3, 1), (3, 2), (5, 1)], ids=str)
def arpa(request, corpus):
    order, min_count = request.param
    path = corpus.with_name(f"{order}-{min_count}.arpa")
    train([corpus], path, order=order, min_count=min_count)
    return path
