from itertools import combinations, pairwise, product

import numpy as np
import pytest

from nlgkit.frontend.crf.energy import Weights, build, potentials, weigh
from nlgkit.frontend.crf.trws import Edge, energy, minimise


def random_graph(rng, nodes, links):
    unaries = [rng.normal(size=rng.integers(1, 4)) for _ in range(nodes)]
    return unaries, [
        Edge(a, b, rng.normal(size=(len(unaries[a]), len(unaries[b])))) for a, b in links
    ]


def least_energy(unaries, edges):
    return min(energy(unaries, edges, labels) for labels in product(*map(range, map(len, unaries))))


def best_score(terms):
    """Equation 1 by brute force, without z nodes: given the nouns, the other nodes are apart."""
    return max(
        sum(
            node.detector[noun] + (node.classifier + node.text[noun]).max()
            for node, noun in zip(terms.objects, nouns, strict=True)
        )
        + sum((p.geometry + p.text[nouns[p.first], :, nouns[p.second]]).max() for p in terms.pairs)
        for nouns in product(*(range(len(node.nouns)) for node in terms.objects))
    )


@pytest.mark.parametrize("seed", range(30))
def test_the_bound_never_falls_nor_passes_the_optimum(seed):
    graph = random_graph(np.random.default_rng(seed), 6, combinations(range(6), 2))
    bounds = minimise(*graph).bounds
    assert all(later >= earlier - 1e-9 for earlier, later in pairwise(bounds))
    assert bounds[-1] <= least_energy(*graph) + 1e-9


@pytest.mark.parametrize("seed", range(30))
def test_it_is_exact_on_trees(seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(7)
    links = [sorted((order[rng.integers(at)], order[at])) for at in range(1, 7)]
    graph = random_graph(rng, 7, links)
    solution = minimise(*graph)
    assert solution.energy == pytest.approx(least_energy(*graph))
    assert solution.bounds[-1] == pytest.approx(solution.energy)


def test_it_finds_the_optimum_of_small_scenes(priors, random_evidence):
    found = []
    for seed in range(500):
        terms = weigh(potentials(random_evidence(seed, 2 + seed % 4), priors), Weights())
        solution = minimise(*build(terms))
        assert all(later >= earlier - 1e-9 for earlier, later in pairwise(solution.bounds))
        found.append(-solution.energy == pytest.approx(best_score(terms)))
    print(f"optimum found in {sum(found)} of {len(found)} scenes")
    assert np.mean(found) >= 0.99


def test_an_empty_graph_has_an_empty_labelling():
    assert minimise([], []).labels == ()
