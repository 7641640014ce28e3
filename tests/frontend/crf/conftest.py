import random
from itertools import combinations

import pytest

from nlgkit.english import MODIFIERS, PREPOSITIONS
from nlgkit.frontend.evidence import Evidence, Pair, Region

NOUNS = ["person", "horse", "cow", "dog", "cat", "couch", "chair", "bicycle", "bird", "bowl"]


@pytest.fixture(scope="session")
def random_evidence():
    """Made-up scores, with rivals far closer than a detector's, and a node for every pair."""

    def make(seed, objects):
        rng = random.Random(seed)

        def scores(words, count):
            return {word: rng.uniform(0.3, 1) for word in rng.sample(list(words), count)}

        regions = tuple(
            Region(scores(NOUNS, rng.randint(1, 3)), "thing", None, None, scores(MODIFIERS, 2))
            for _ in range(objects)
        )
        pairs = tuple(
            Pair(a, b, scores(PREPOSITIONS, 3), scores(PREPOSITIONS, 3))
            for a, b in combinations(range(objects), 2)
        )
        return Evidence((100, 100), regions, pairs)

    return make
