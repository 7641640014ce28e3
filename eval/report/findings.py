"""What a run shows, and what to beware of, in sentences."""

from __future__ import annotations

from collections import defaultdict

from nlgkit.eval.comparison import PEOPLE, Comparison, title

# With fewer items, a bootstrap has too little to resample, and its intervals are too narrow.
FEW_ITEMS = 30
MOST_NAMED = 4


def verdict(run: Comparison) -> str | None:
    """Who leads on the headline metric, and whether that could be chance."""
    metric = run.headline
    if metric is None or len(ranking := run.ranking(metric)) < 2:
        return None
    first, *others = ranking
    score = first.scores[metric].score
    best = f"the best {title(metric)}, {score:.2f}"
    if len(equal := [row.name for row in ranking if row.scores[metric].score == score]) > 1:
        return f"{_listed(equal)} share {best}."
    tests = [(row.name, run.paired.get((metric, first.name, row.name))) for row in others]
    level = [name for name, test in tests if test and not test.significant]
    if not run.samples:
        return f"{first.name} has {best}."
    if level:
        rivals = "any other system" if len(level) == len(others) > 1 else _listed(level, "or")
        return f"{first.name} has {best}, but is not significantly ahead of {rivals}."
    rivals = others[0].name if len(others) == 1 else "every other system"
    return f"{first.name} has {best}, and is significantly ahead of {rivals}."


def warnings(run: Comparison, brief: bool = False) -> list[str]:
    """Scores that are missing or not to be trusted. In brief, one sentence for each control."""
    controls = _unbeaten_in_brief(run) if brief else [*_fooled(run), *_unbeaten(run)]
    return [*_no_references(run), *_undefined(run), *_few(run), *controls]


def _no_references(run: Comparison) -> list[str]:
    if run.items[0].references:
        return []
    if not run.metrics:
        return ["There is nothing to score against: give references, photos or triples."]
    return ["Without references there are no controls, and only metrics that need none can score."]


def _undefined(run: Comparison) -> list[str]:
    cases: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
    for row in run.systems:
        for metric, score in row.scores.items():
            if score.score is None:
                cases[score.reason].append((metric, row.name))
    found = []
    for why, pairs in cases.items():
        metrics, systems = (list(dict.fromkeys(names)) for names in zip(*pairs, strict=True))
        whose = f" of {_listed(systems)}" if len(systems) < len(run.systems) else ""
        found.append(f"No score for {_listed(metrics)}{whose}: {why}")
    return found


def _few(run: Comparison) -> list[str]:
    if len(run.items) >= FEW_ITEMS:
        return []
    return [f"With fewer than {FEW_ITEMS} items, intervals and p-values are only a rough guide."]


def _fooled(run: Comparison) -> list[str]:
    """Where lower is better, saying nothing wins honestly, so those metrics are passed over."""
    scores = {row.name: row.scores for row in run.control_rows}
    found = []
    for control in scores:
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
        + "."
        for row in run.standings()
        if row.name in metrics
    ]


def _unbeaten_in_brief(run: Comparison) -> list[str]:
    found = []
    for control in run.control_rows:
        cases = [case for case in run.unbeaten if case.control == control.name]
        if systems := list(dict.fromkeys(case.system for case in cases)):
            metrics = list(dict.fromkeys(case.metric for case in cases))
            who = _listed(systems) if len(systems) <= MOST_NAMED else f"{len(systems)} systems"
            verb, where = (
                ("does", _among(run, metrics)) if len(systems) == 1 else ("do", "some metrics")
            )
            found.append(f"{who} {verb} not beat the control {control.name} on {where}.")
    return found


def _among(run: Comparison, metrics: list[str]) -> str:
    """A few metrics by name; many by their number, since the leaderboard marks each."""
    if len(metrics) > MOST_NAMED:
        return f"{len(metrics)} of the {len(run.defined)} metrics"
    return _listed([title(metric) for metric in metrics])


def _listed(names: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else names[0]
