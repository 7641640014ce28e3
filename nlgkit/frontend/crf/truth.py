"""What is true of a labelled photo, and the size-independent score of the paper's section 4.2."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlgkit.english import PREPOSITIONS, converse, preposition_group
from nlgkit.errors import InputError, unknown
from nlgkit.formats.ids import Keyed, align
from nlgkit.formats.records import as_id, check_format, read_records
from nlgkit.formats.scenes import TrueObject, read_boxes
from nlgkit.frontend.crf.decision import Decision
from nlgkit.frontend.evidence import Region, category, overlap

FORMAT = 1
SHIPPED_LABELS = Path(__file__).with_name("pascal-train-labels.jsonl")
# PASCAL VOC's rule for a detection to count as a true box.
SAME_OBJECT = 0.5

Target = int | str  # a box by its index, or stuff by its noun


@dataclass(frozen=True)
class Truth:
    objects: tuple[TrueObject, ...]
    modifiers: Mapping[Target, frozenset[str]]  # has every stuff noun that is in the photo
    relations: frozenset[tuple[Target, str, Target]]
    boxed: frozenset[str]  # the nouns that the data set draws boxes for; others cannot be judged


def find_labels(folder: Path) -> Path:
    own = folder / "labels.jsonl"
    return own if own.exists() else SHIPPED_LABELS


def read_truth(labels: Path, boxes: Path) -> dict[str, Truth]:
    all_boxes = Keyed(read_boxes(boxes), source=str(boxes))
    boxed = frozenset(o.label for objects in all_boxes.values.values() for o in objects)
    records = {as_id(r.get("id"), labels, place): (place, r) for place, r in read_records(labels)}
    objects = align(records, all_boxes)
    truths = {}
    for id, (place, record) in records.items():
        check_format(record.get("format", FORMAT), FORMAT, labels)
        if id not in objects:
            hint = "; give labels for your own photos with --labels" * (labels == SHIPPED_LABELS)
            raise InputError(f"{boxes} has no photo {id!r}{hint}", labels, place)
        try:
            truths[id] = _truth(record, objects[id], boxed)
        except InputError as error:
            raise InputError(error.cause, labels, place) from None
        except (AttributeError, TypeError, ValueError):
            cause = (
                'expected "modifiers": {"0": [...]}, "stuff": {"sky": [...]}, "relations": [[...]]'
            )
            raise InputError(cause, labels, place) from None
    return truths


def _truth(record: dict[str, Any], objects: tuple[TrueObject, ...], boxed: frozenset[str]) -> Truth:
    stuff = record.get("stuff", {})

    def target(name: Any) -> Target:
        if str(name).isdecimal() and int(name) < len(objects):
            return int(name)
        if name in stuff:
            return str(name)
        raise InputError(f'{name!r} is neither one of the {len(objects)} boxes nor under "stuff"')

    modifiers = {
        target(name): frozenset([words] if isinstance(words, str) else words)
        for name, words in {**record.get("modifiers", {}), **stuff}.items()
    }
    relations = set()
    for subject, word, object in record.get("relations", []):
        if not (group := preposition_group(word)):
            raise InputError(unknown("preposition", word, PREPOSITIONS))
        relations.add((target(subject), group, target(object)))
        if mirrored := converse(group):
            relations.add((target(object), mirrored, target(subject)))
    return Truth(objects, modifiers, frozenset(relations), boxed)


def match_boxes(regions: Sequence[Region], truth: Truth) -> dict[int, int]:
    """For each thing that has one, the index of its true box. No box is used twice."""
    candidates = [
        (true.label in region.labels, shared, node, index)
        for node, region in enumerate(regions)
        for index, true in enumerate(truth.objects)
        if region.kind == "thing" and region.box
        if (shared := overlap(region.box, true.box)) >= SAME_OBJECT
    ]
    matches: dict[int, int] = {}
    for _, _, node, index in sorted(candidates, reverse=True):
        if node not in matches and index not in matches.values():
            matches[node] = index
    return matches


def score(
    decision: Decision, truth: Truth, matches: Mapping[int, int]
) -> tuple[float, float, float]:
    """True minus false labels of objects, modifiers and relations, each over the graph's size."""
    targets: dict[int, Target | None] = {}  # None for a false object; no entry, cannot be judged
    for node, noun in enumerate(decision.nouns):
        if category(noun) in ("stuff", "place"):
            targets[node] = noun if noun in truth.modifiers else None
        elif node in matches and truth.objects[matches[node]].label == noun:
            targets[node] = matches[node]
        elif noun in truth.boxed:
            targets[node] = None
    objects = [target is not None for target in targets.values()]
    modifiers = [
        target is not None and truth.modifiers.get(target, frozenset()).issuperset(words)
        for node, target in targets.items()
        if (words := decision.modifiers[node])
    ]
    relations = [
        _holds(targets[claim.subject], claim.group, targets[claim.object], truth)
        for claim in decision.relations
        if claim.subject in targets and claim.object in targets
    ]
    nodes = max(len(decision.nouns), 1)
    true_minus_false = [2 * sum(marks) - len(marks) for marks in (objects, modifiers, relations)]
    first, second, third = (count / nodes for count in true_minus_false)
    return first, second, third * 2 / max(nodes - 1, 1)


def _holds(subject: Target | None, group: str, object: Target | None, truth: Truth) -> bool:
    if subject is None or object is None:
        return False
    in_the_place = isinstance(object, str) and category(object) == "place"
    return in_the_place or (subject, group, object) in truth.relations
