"""Which regions the student is asked about, and the concepts' scores that they get."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from nlgkit.english import NOUNS
from nlgkit.frontend.evidence import Region, area, category, contenders, shared_area
from nlgkit.frontend.vision.dino import Features
from nlgkit.frontend.vision.grid import WHOLE, Span, to_span
from nlgkit.frontend.vision.student import Rivals, Student, views, widened

# A smaller box holds too few patches to show what its thing does, or what sort it is.
LEAST_AREA = 0.02
MOST_REGIONS = 8  # the largest; this bounds the cost of a crowded photo
MOST_VERBS = 12
# From this score, a further noun is taken for the narrower name of a detected thing.
NAMED = 0.2
# An animal whose box is this much wider than high is not sitting.
LYING = 1.25
# One that fills this much of the photo is cut off, and its legs are seldom in sight.
CLOSE_UP, POSTURES = 0.85, ("sitting", "standing", "lying")
TOPS = ("shirt", "jacket", "coat", "sweater", "sweatshirt", "jersey", "uniform", "dress", "blouse")
# The colours that a top may have, and the power that makes a score fit it. Shade passes for black
# and skin for brown, so the one needs more, and the other is never said.
DYES = dict.fromkeys(("white", "red", "green", "blue", "yellow", "orange", "pink"), 1) | {
    "black": 4
}


class Query(NamedTuple):
    """One node. `owner` and `target` are indices of regions; the photo as a whole has neither."""

    rivals: Rivals
    span: Span
    owner: int | None = None
    target: int | None = None
    subject: str = ""


def queries(student: Student, regions: Sequence[Region], size: tuple[int, int]) -> list[Query]:
    """All but the verbs whose object is a further noun, which is yet to be seen."""
    spans = {
        at: to_span(region.box, size)
        for at, region in enumerate(regions)
        if region.box and region.kind == "thing" and region.noun in NOUNS
    }
    ranked = sorted(spans, key=lambda at: -area(spans[at]))
    large = [at for at in ranked if area(spans[at]) >= LEAST_AREA][:MOST_REGIONS]
    found = [Query(("setting", "", ""), WHOLE), Query(("noun", "", ""), WHOLE)]
    for at in large:
        noun = regions[at].noun
        found += [Query((kind, noun, ""), spans[at], at) for kind in ("subtype", "action")]
        found += [Query(("garment", "", ""), spans[at], at, subject=noun)] * (noun == "person")
    verbs = (
        Query(("verb", regions[a].noun, regions[b].noun), _union(spans[a], spans[b]), a, b)
        for a, b in permutations(ranked[: 3 * MOST_REGIONS], 2)
        if a in large and shared_area(widened(spans[a]), spans[b])
    )
    found += [query for query in verbs if student.rivals(query.rivals)][:MOST_VERBS]
    return [query for query in found if student.rivals(query.rivals)]


def with_sightings(
    student: Student,
    features: Features,
    found: Sequence[Region],
    size: tuple[int, int],
    *,
    setting: bool,
    colours: Mapping[int, Mapping[str, float]],
) -> list[Region]:
    """The regions with their concepts' scores, and after them a setting and a further noun.

    `colours` has those of each large person's trunk.
    """
    regions = list(found)
    asked = queries(student, regions, size)
    spans = list(dict.fromkeys((WHOLE, *(query.span for query in asked))))
    vectors = dict(zip(spans, student.project(views(features, spans)), strict=True))
    further: dict[str, float] = {}
    for (kind, of, object), span, owner, target, subject in asked:
        scores = student.scores((kind, of, object), vectors[span], vectors[WHOLE], subject)
        if kind == "garment" and owner is not None:
            scores = _dyed(scores, colours.get(owner, {}))
        if kind == "action" and category(of) == "animal":
            scores = _posed(scores, span, size)
        scores = best_few(scores)
        if kind == "noun":
            further = scores
        elif not scores:
            continue
        elif owner is None:
            regions += [Region(scores, "stuff", doubtful=True)] * setting
        elif target is None:
            regions[owner] = replace(regions[owner], **{f"{kind}s": scores})  # type: ignore[arg-type]
        else:
            regions[owner] = replace(regions[owner], verbs={**regions[owner].verbs, target: scores})
    own = {q.owner: vectors[q.span] for q in asked if q.owner is not None and q.target is None}
    # The detector takes a forklift for a truck, which must not then be told twice.
    named = {noun for r in regions for noun, score in r.subtypes.items() if score >= NAMED}
    heads = {region.noun.split()[-1] for region in regions}  # a stop sign is a "street sign"
    further = {n: s for n, s in further.items() if n not in named and n.split()[-1] not in heads}
    if further:
        regions.append(Region(further, doubtful=True))
        for at in list(own)[:2]:
            key: Rivals = ("verb", regions[at].noun, regions[-1].noun)
            if scores := best_few(student.scores(key, own[at], vectors[WHOLE])):
                verbs = {**regions[at].verbs, len(regions) - 1: scores}
                regions[at] = replace(regions[at], verbs=verbs)
    return regions


def _posed(actions: Mapping[str, float], span: Span, size: tuple[int, int]) -> dict[str, float]:
    """Captions say "sitting" of any animal that keeps still, so its box has the last word."""
    found = dict(actions)
    if area(span) > CLOSE_UP:
        return {action: score for action, score in found.items() if action not in POSTURES}
    if (span[2] - span[0]) * size[0] > LYING * (span[3] - span[1]) * size[1]:
        sitting = found.pop("sitting", 0.0)
        found |= {"lying": found["lying"] + sitting / 2} if "lying" in found else {}
    return found


def _dyed(garments: Mapping[str, float], colours: Mapping[str, float]) -> dict[str, float]:
    """Nearly everyone wears some top, so one is worth naming only by its colour."""
    tops = {noun: score for noun, score in garments.items() if noun in TOPS}
    found = {noun: score for noun, score in garments.items() if noun not in TOPS}
    if tops and (colour := max(colours, key=colours.__getitem__, default=None)) in DYES:
        sure = colours[colour] ** DYES[colour] / max(sum(tops.values()), 1e-9)
        found |= {f"{colour} {noun}": sure * score for noun, score in tops.items()}
    return found


def best_few(scores: Mapping[str, float]) -> dict[str, float]:
    return {word: round(scores[word], 4) for word in contenders(scores)}


def _union(a: Span, b: Span) -> Span:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
