"""The items in groups, whose scores show where a system wins, as compare-mt's buckets do."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

from nlgkit.english.splitting import split
from nlgkit.eval.comparison import Buckets
from nlgkit.facts import is_factual
from nlgkit.plugin.base import Item
from nlgkit.scene import Scene

# The paper's Table 3 puts four objects and more together.
MANY_OBJECTS = 4
# WebNLG and E2E are reported by their one to seven facts.
FACT_GROUPS = 7
# WebNLG's test set has 220 predicates. DART's has thousands, most of them in one item.
MOST_GROUPS = 250
SEEN = "seen or unseen predicates"
_CATEGORY_PREDICATES = ("category", "type", "kind")


def by_size(items: Sequence[Item]) -> Buckets:
    """By number of facts or objects, or where nothing tells that, by the references' length."""
    if all(item.scene and is_factual(item.scene) for item in items):
        facts = [len(item.scene.relations) for item in items if item.scene]
        return _in_ranges("number of facts", facts, FACT_GROUPS)
    counts = [len(i.scene.entities) if i.scene else len(i.objects or ()) for i in items]
    if items[0].scene or items[0].objects is not None or not items[0].references:
        groups: dict[int, list[int]] = defaultdict(list)
        for n, count in enumerate(counts if any(counts) else ()):
            groups[min(count, MANY_OBJECTS)].append(n)
        members = {f"{k}{'+' * (k == MANY_OBJECTS)}": groups[k] for k in sorted(groups)}
        return Buckets("number of objects", members)
    lengths = [round(fmean(len(split(text)) for text in item.references)) for item in items]
    return _in_ranges("words in the references", lengths, 4)


def breakdowns(
    items: Sequence[Item], categories: Mapping[str, str], seen: Collection[str] | None
) -> list[Buckets]:
    """Those that the items allow. `seen` has the predicates that were met in training."""
    each = [predicates(item.scene) for item in items]
    note = "An item counts under each of its predicates."
    found = [_by_category(items, categories), _grouped("predicate", each, note)]
    found = [buckets for buckets in found if len(buckets.members) > 1]
    return found if seen is None or not any(each) else [_by_seen(each, set(seen)), *found]


def predicates(scene: Scene | None) -> set[str]:
    return {relation.predicate for relation in scene.relations} if scene else set()


def _by_seen(each: Sequence[set[str]], seen: set[str]) -> Buckets:
    groups: dict[str, list[int]] = {"seen": [], "partly seen": [], "unseen": []}
    for n, own in enumerate(each):
        if own:
            groups["seen" if own <= seen else "partly seen" if own & seen else "unseen"].append(n)
    every = set[str]().union(*each)
    note = f"{len(every & seen):,} of the {len(every):,} predicates are seen. "
    note += "An item is seen if all of its predicates are, and unseen if none is."
    return Buckets(SEEN, {label: group for label, group in groups.items() if group}, note)


def _by_category(items: Sequence[Item], categories: Mapping[str, str]) -> Buckets:
    if categories:
        return _grouped("category", [[categories.get(item.id) or "(none)"] for item in items])
    if any(item.scene and is_factual(item.scene) for item in items):
        each = [item.scene.triples() if item.scene else () for item in items]
        kinds = [[o.noun for _, p, o in own if p.lower() in _CATEGORY_PREDICATES] for own in each]
        return _grouped("category", kinds, "It is the value of the item's category, type or kind.")
    things = [
        [e.noun for e in item.scene.entities if e.kind == "thing"] if item.scene else item.objects
        for item in items
    ]
    note = "An item counts under each kind of thing that it holds."
    return _grouped("category", [own or () for own in things], note)


def _grouped(by: str, labels: Sequence[Iterable[str]], note: str = "") -> Buckets:
    """The largest group first."""
    groups: dict[str, list[int]] = defaultdict(list)
    for n, own in enumerate(labels):
        for label in set(own):
            groups[label].append(n)
    kept = sorted(groups, key=lambda label: (-len(groups[label]), label))[:MOST_GROUPS]
    if len(kept) < len(groups):
        note = f"{note} These are the {len(kept)} commonest of {len(groups):,}.".strip()
    return Buckets(by, {label: groups[label] for label in kept}, note)


def _in_ranges(by: str, sizes: Sequence[int], most: int) -> Buckets:
    """A group for each size if they are few, and else groups of about as many items."""
    edges = sorted(set(sizes))
    if len(edges) > most:
        edges = [sorted(sizes)[len(sizes) * part // most] for part in range(1, most)]
    groups: dict[int, list[int]] = defaultdict(list)
    for n, size in enumerate(sizes):
        groups[bisect_left(edges, size)].append(n)
    members = {}
    for _, group in sorted(groups.items()):
        low, high = min(sizes[n] for n in group), max(sizes[n] for n in group)
        members[str(low) if low == high else f"{low}–{high}"] = group
    return Buckets(by, members)
