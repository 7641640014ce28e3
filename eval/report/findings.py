"""What a run shows, and what to beware of, in sentences."""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations

from nlgkit.english import join
from nlgkit.eval.comparison import BARE_NAMES, PEOPLE, Comparison, title
from nlgkit.eval.scoring.grid import Grid

# With fewer items, a bootstrap has too little to resample, and its intervals are too narrow.
FEW_ITEMS = 30
MOST_NAMED = 4
# Two systems that write the same text for a greater percentage of the items are hardly rivals.
TOO_ALIKE = 90


def verdict(run: Comparison) -> str | None:
    """Who leads on the headline metric, and whether that could be chance."""
    metric = run.headline
    if metric is None or len(ranking := run.ranking(metric)) < 2:
        return None
    first, *others = ranking
    score = first.scores[metric].score
    best = f"the best {title(metric)}, {score:.2f}"
    if len(equal := [row.name for row in ranking if row.scores[metric].score == score]) > 1:
        return (
            f"{join(equal) if len(equal) <= MOST_NAMED else f'{len(equal)} systems'} share {best}."
        )
    tests = [(row.name, run.paired.get((metric, first.name, row.name))) for row in others]
    level = [name for name, test in tests if test and not test.significant]
    if not run.samples:
        return f"{first.name} has {best}."
    if level:
        rivals = join(level, conjunction="or")
        if len(level) == len(others) > 1:
            rivals = "any other system"
        elif len(level) > MOST_NAMED:
            rivals = f"{len(level)} of the {len(others)} other systems"
        return f"{first.name} has {best}, but is not significantly ahead of {rivals}."
    rivals = others[0].name if len(others) == 1 else "every other system"
    return f"{first.name} has {best}, and is significantly ahead of {rivals}."


def spread_in_words(grid: Grid, metric: str) -> str:
    """How much of the differences in the grid comes from each stage."""
    if isinstance(found := grid.spread(metric), str):
        return f"The spread in {title(metric)} cannot be divided: {found}."
    said = (
        f"Of the spread in {title(metric)}, {found.planner:.0f}% comes from the planner, "
        f"{found.realizer:.0f}% from the realizer, and {found.interaction:.0f}% from how the two "
        "combine."
    )
    if grid.is_whole(found):
        return said
    part = f"{join(found.planners)} with {join(found.realizers)}"
    return f"{said} The grid has gaps, so this is for its largest complete part: {part}."


def word_matching(run: Comparison) -> str | None:
    """What `coverage` and `hallucination` cannot see, and how to ask for what can."""
    scores = run.rows[0].scores
    if not (cheap := [m for m in run.defined if scores[m]._is_of("coverage", "hallucination")]):
        return None
    said = (
        f"{join(cheap)} only {'match words' if cheap[1:] else 'matches words'}: a text that swaps "
        "who did what, denies a fact or uses the wrong verb can score as well as a true one."
    )
    bare = run.controls.get(BARE_NAMES, {})
    if own := [f"{m} {bare[m].score:.1f}" for m in cheap if bare and bare[m].score is not None]:
        said += f" The control {BARE_NAMES}, a mere list of names, gets {join(own)}."
    if better := [m for m in run.defined if scores[m]._is_of("fact-recall", "fact-precision")]:
        return f"{said} For meaning, go by {join(better)}."
    flags = "-m default -m fact-recall -m fact-precision"
    return f"{said} To judge meaning, add {flags}, which need the extra neural."


def most_alike(run: Comparison) -> str:
    """The closest pair, where there is no room for them all."""
    one, other, share = _pairs(run)[0]
    if not share:
        return "No two systems write the same text for any item."
    return f"The most alike: {_the_same(one, other, share)}"


def misread(run: Comparison) -> list[str]:
    """What the files left unused, and systems whose texts seem to be the wrong ones."""
    return [*(warning for one in run.readings for warning in one.warnings), *run.suspicions]


def too_alike(run: Comparison) -> list[str]:
    """A warning for each pair of systems that mostly write the same, but only a few in all."""
    pairs = [pair for pair in _pairs(run) if pair[2] > TOO_ALIKE]
    if len(pairs) <= MOST_NAMED:
        return [_the_same(*pair) for pair in pairs]
    named, rest = pairs[: MOST_NAMED - 1], pairs[MOST_NAMED - 1 :]
    systems = list(dict.fromkeys(name for one, other, _ in rest for name in (one, other)))
    who = join(systems) if len(systems) <= MOST_NAMED else f"{len(systems)} systems"
    more = f"{len(rest):,} more pairs, among {who}, write the same text for over {TOO_ALIKE}%"
    return [*(_the_same(*pair) for pair in named), f"{more} of the items; the report has each."]


def warnings(run: Comparison, brief: bool = False) -> list[str]:
    """Scores that are missing or not to be trusted. In brief, one sentence for each control."""
    each = _unbeaten if len(run.systems) <= 3 * MOST_NAMED else _unbeaten_in_brief
    controls = _unbeaten_in_brief(run) if brief else [*_fooled(run), *each(run)]
    return [*_no_references(run), *_undefined(run), *_few(run), *controls]


def _pairs(run: Comparison) -> list[tuple[str, str, float]]:
    """Every pair of systems with its share of identical texts, the highest first."""
    pairs = [(a, b, run.sameness[a][b]) for a, b in combinations(run.sameness, 2)]
    return sorted(pairs, key=lambda pair: -pair[2])


def _the_same(one: str, other: str, share: float) -> str:
    return f"{one} and {other} write the same text for {share:.1f}% of the items."


def _no_references(run: Comparison) -> list[str]:
    if run.items[0].references:
        return []
    if not run.metrics:
        return ["There is nothing to score against: give references, photos or triples."]
    return ["Without references, only the metrics and controls that need none can score."]


def _undefined(run: Comparison) -> list[str]:
    cases: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
    for row in run.systems:
        for metric, score in row.scores.items():
            if score.score is None:
                cases[score.reason].append((metric, row.name))
    found = []
    for why, pairs in cases.items():
        metrics, systems = (list(dict.fromkeys(names)) for names in zip(*pairs, strict=True))
        whose = f" of {join(systems)}" if len(systems) < len(run.systems) else ""
        found.append(f"No score for {join(metrics)}{whose}: {why}")
    return found


def _few(run: Comparison) -> list[str]:
    if len(run.items) >= FEW_ITEMS or not run.samples:
        return []
    said = f"With fewer than {FEW_ITEMS} items, intervals and p-values are only a rough guide."
    is_mute = bool(run.tests) and not any(test.significant for test in run.tests)
    return [said + " No gap here is significant, so † and ≈ say little." * is_mute]


def _fooled(run: Comparison) -> list[str]:
    """Where lower is better, saying nothing wins honestly, so those metrics are passed over."""
    scores = {row.name: row.scores for row in run.control_rows}
    found = []
    for control in scores if PEOPLE in scores else ():
        metrics = [
            metric
            for metric in run.defined
            if run.metrics[metric]
            and (people := scores[PEOPLE][metric].score) is not None
            and (its := scores[control][metric].score) is not None
            and its > people
        ]
        if metrics:
            found.append(f"{control} beats people on {_among(run, metrics)}.")
    return found


def _unbeaten(run: Comparison) -> list[str]:
    metrics: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for case in run.unbeaten:
        metrics[case.system][case.control].append(case.metric)
    return [
        f"{row.name} does not beat "
        + ", nor ".join(f"{c} on {_among(run, m)}" for c, m in metrics[row.name].items())
        + _by_test(run)
        for row in run.standings()
        if row.name in metrics
    ]


def _unbeaten_in_brief(run: Comparison) -> list[str]:
    found = []
    for control in run.control_rows:
        cases = [case for case in run.unbeaten if case.control == control.name]
        if systems := list(dict.fromkeys(case.system for case in cases)):
            metrics = list(dict.fromkeys(case.metric for case in cases))
            who = join(systems) if len(systems) <= MOST_NAMED else f"{len(systems)} systems"
            verb, where = (
                ("does", _among(run, metrics)) if len(systems) == 1 else ("do", "some metrics")
            )
            said = f"{who} {verb} not beat the control {control.name} on {where}"
            found.append(said + _by_test(run))
    return found


def _by_test(run: Comparison) -> str:
    return ", by the paired test." if run.samples else "."


def _among(run: Comparison, metrics: list[str]) -> str:
    """A few metrics by name; many by their number, since the leaderboard marks each."""
    if len(metrics) > MOST_NAMED:
        return f"{len(metrics)} of the {len(run.defined)} metrics"
    return join(map(title, metrics))
