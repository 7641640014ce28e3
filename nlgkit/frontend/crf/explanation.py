"""Why each node took its label: the image and text terms of the winner and the runner-up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from nlgkit.frontend.crf.decision import Decision, entity_id, linked
from nlgkit.frontend.crf.energy import NONE
from nlgkit.frontend.crf.priors import Floats

_HEADER = ("node", "winner", "image", "text", "runner-up", "image", "text", "")
_NUMBERS = (2, 3, 5, 6)


def explanation(decision: Decision) -> str:
    """Terms are weighted scores: of a node's labels, the one with the greatest sum wins."""
    rows = [*_object_rows(decision), *_preposition_rows(decision), *_trait_rows(decision)]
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


def _row(
    name: str, labels: Sequence[str], image: Floats, text: Floats, winner: int, note: str = ""
) -> tuple[str, ...]:
    """From a node's terms for each of its labels, while all other nodes keep theirs."""

    def cells(at: int) -> tuple[str, str, str]:
        shown = f"{text[at]:+.2f}" if np.isfinite(text[at]) else "unfit"
        return labels[at], f"{image[at]:+.2f}", shown

    rivals = [at for at in np.lexsort((-image, -(image + text))) if at != winner]
    runner_up = cells(rivals[0]) if rivals else ("-", "", "")
    return (name, *cells(winner), *runner_up, note)


def _object_rows(decision: Decision) -> Iterator[tuple[str, ...]]:
    chosen = decision.labelling
    texts = [
        node.text[:, at] for node, at in zip(decision.terms.objects, chosen.modifiers, strict=True)
    ]
    for pair, at in zip(decision.terms.pairs, chosen.prepositions, strict=True):
        texts[pair.first] = texts[pair.first] + pair.text[:, at, chosen.nouns[pair.second]]
        texts[pair.second] = texts[pair.second] + pair.text[chosen.nouns[pair.first], at]
    for at, node in enumerate(decision.terms.objects):
        id, noun, modifier = entity_id(at), chosen.nouns[at], chosen.modifiers[at]
        text = texts[at] + linked(decision.terms, chosen, ("object", at))
        yield _row(f"{id} {node.kind or 'object'}", node.nouns, node.detector, text, noun)
        if not node.kind:
            yield _row(f"{id} modifier", node.modifiers, node.classifier, node.text[noun], modifier)


def _preposition_rows(decision: Decision) -> Iterator[tuple[str, ...]]:
    chosen = decision.labelling
    for at, pair in enumerate(decision.terms.pairs):
        a, b = (f"{decision.nouns[end]} {entity_id(end)}" for end in (pair.first, pair.second))
        labels = [
            f"{a} {group} {b}" if forward else f"{b} {group} {a}"
            for group, forward in pair.prepositions[1:]
        ]
        yield _row(
            f"{entity_id(pair.first)}-{entity_id(pair.second)} preposition",
            [NONE, *labels],
            pair.geometry,
            pair.text[chosen.nouns[pair.first], :, chosen.nouns[pair.second]]
            + linked(decision.terms, chosen, ("pair", at)),
            chosen.prepositions[at],
            f"unsaid: {decision.unsaid[at]}" if at in decision.unsaid else "",
        )


def _trait_rows(decision: Decision) -> Iterator[tuple[str, ...]]:
    chosen = decision.labelling
    for at, trait in enumerate(decision.terms.traits):
        ends = "-".join(entity_id(end) for end in (trait.owner, trait.target) if end is not None)
        yield _row(
            f"{ends} {trait.kind}",
            trait.labels,
            trait.image,
            linked(decision.terms, chosen, ("trait", at)),
            chosen.traits[at],
            f"unsaid: {decision.untold[at]}" if at in decision.untold else "",
        )
