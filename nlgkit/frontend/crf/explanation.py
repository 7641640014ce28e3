"""Why each node took its label: the image and text terms of the winner and the runner-up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nlgkit.frontend.crf.decision import Decision, entity_id
from nlgkit.frontend.crf.potentials import NONE
from nlgkit.frontend.crf.priors import Floats

_HEADER = ("node", "winner", "image", "text", "runner-up", "image", "text", "")
_NUMBERS = (2, 3, 5, 6)


@dataclass(frozen=True, eq=False)
class _Node:
    """A node's terms for each of its labels, while all other nodes keep theirs."""

    name: str
    labels: Sequence[str]
    image: Floats
    text: Floats
    winner: int
    note: str = ""


def explanation(decision: Decision) -> str:
    """Terms are weighted scores: of a node's labels, the one with the greatest sum wins."""
    rows = [_row(node) for node in (*_object_nodes(decision), *_preposition_nodes(decision))]
    if not rows:
        return "Nothing was detected, so the CRF has no nodes."
    rows.insert(0, _HEADER)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if column in _NUMBERS else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def _row(node: _Node) -> tuple[str, ...]:
    def cells(at: int) -> tuple[str, str, str]:
        text = f"{node.text[at]:+.2f}" if np.isfinite(node.text[at]) else "unfit"
        return node.labels[at], f"{node.image[at]:+.2f}", text

    ranked = np.lexsort((-node.image, -(node.image + node.text)))
    rivals = [at for at in ranked if at != node.winner]
    runner_up = cells(rivals[0]) if rivals else ("-", "", "")
    return (node.name, *cells(node.winner), *runner_up, node.note)


def _object_nodes(decision: Decision) -> Iterator[_Node]:
    chosen = decision.labelling
    texts = [
        node.text[:, at] for node, at in zip(decision.terms.objects, chosen.modifiers, strict=True)
    ]
    for pair, at in zip(decision.terms.pairs, chosen.prepositions, strict=True):
        texts[pair.first] = texts[pair.first] + pair.text[:, at, chosen.nouns[pair.second]]
        texts[pair.second] = texts[pair.second] + pair.text[chosen.nouns[pair.first], at]
    for at, node in enumerate(decision.terms.objects):
        id, noun, modifier = entity_id(at), chosen.nouns[at], chosen.modifiers[at]
        yield _Node(f"{id} object", node.nouns, node.detector, texts[at], noun)
        yield _Node(f"{id} modifier", node.modifiers, node.classifier, node.text[noun], modifier)


def _preposition_nodes(decision: Decision) -> Iterator[_Node]:
    chosen = decision.labelling
    for at, pair in enumerate(decision.terms.pairs):
        a, b = (f"{decision.nouns[end]} {entity_id(end)}" for end in (pair.first, pair.second))
        labels = [
            f"{a} {group} {b}" if forward else f"{b} {group} {a}"
            for group, forward in pair.prepositions[1:]
        ]
        yield _Node(
            f"{entity_id(pair.first)}-{entity_id(pair.second)} preposition",
            [NONE, *labels],
            pair.geometry,
            pair.text[chosen.nouns[pair.first], :, chosen.nouns[pair.second]],
            chosen.prepositions[at],
            f"unsaid: {decision.unsaid[at]}" if at in decision.unsaid else "",
        )
