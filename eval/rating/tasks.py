"""What a study asks about each item of a run, and how a rater sees it. No system's name gets out.

Orders come from hashes, so they differ between raters, and are the same after a restart.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from nlgkit.errors import InputError, UsageError, unknown
from nlgkit.eval.comparison import Comparison
from nlgkit.eval.rating.checks import Planted, plant
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.study import MOST_BUTTONS, Criterion, Study
from nlgkit.eval.rating.units import Unit, digest, parse_unit, text_unit
from nlgkit.eval.report.display import in_words, jpeg, scene_view
from nlgkit.formats.ids import some
from nlgkit.formats.text import storable
from nlgkit.progress import notify
from nlgkit.scene import Entity

PHOTO_SIDE, PHOTO_QUALITY = 1000, 88

#: A rater's answers on one item, by criterion and unit.
Answers = Mapping[tuple[str, Unit], Rating]


class Ask(NamedTuple):
    """One question."""

    criterion: Criterion
    unit: Unit
    check: Planted | None = None

    @property
    def key(self) -> str:
        """What the page sends back with the answer. It starts with its item's."""
        return f"{digest(self.unit.item)}-{digest(self.criterion.name, *self.unit)}"

    def answer(self, answers: Answers) -> Rating | None:
        return answers.get((self.criterion.name, self.unit))


class Tasks:
    """One task an item. Items are numbered in an order that tells nothing."""

    def __init__(self, run: Comparison, study: Study) -> None:
        for name in (name for name in study.systems if name not in run.scores):
            raise UsageError(f"the study's systems: {unknown('system', name, run.scores)}")
        rows = [row for row in run.systems if row.name in (study.systems or run.scores)]
        rows.sort(key=lambda row: digest(row.name))
        texts = [[storable(row.texts[n]) for row in rows] for n in range(len(run.items))]
        only_pairs = all(criterion.kind == "preference" for criterion in study.criteria)
        order = sorted(range(len(run.items)), key=lambda n: digest(run.items[n].id))
        order = [n for n in order if not only_pairs or len(set(texts[n])) > 1][: study.items]
        if not order:
            raise UsageError("a preference needs two systems whose texts differ")
        self.study, self.items = study, [run.items[n] for n in order]
        self.ids = [storable(item.id) for item in self.items]
        self._texts = [texts[n] for n in order]
        self._by_key = {digest(id): n for n, id in enumerate(self.ids)}
        self._planted: dict[int, Planted | None] = {}
        #: The items whose photo cannot be shown, each with the state of its file then.
        self._broken = {n: None for n in range(len(order)) if self._path(n) and not self._state(n)}
        if len(self._broken) == len(order):
            raise InputError("the run's photos are no longer there", self._path(0))
        if self._broken:
            gone = some((self.ids[n] for n in self._broken), 3)
            notify(f"Not shown until their photos are back: {gone}.")

    def number(self, key: str) -> int | None:
        return self._by_key.get(key.partition("-")[0])

    def asks(self, n: int, rater: str, side: int, checked: bool, answers: Answers) -> list[Ask]:
        """A photo's parse, then the distinct texts, then the pairs."""
        base, criteria = text_unit(self.items[n], ""), self.study.criteria
        parse, check = parse_unit(self.items[n]), self.planted(n) if checked else None
        asks = [Ask(c, parse) for c in criteria if parse and c.parse]
        texts = {*self._texts[n], *([check.text] if check else ())}
        for text in sorted(texts, key=lambda text: digest(rater, base.item, text)):
            own = check if check and text == check.text else None
            unit = base._replace(text=text)
            asks += [Ask(c, unit, own) for c in criteria if c.kind != "preference"]
        if not (preferences := [c for c in criteria if c.kind == "preference"]):
            return asks
        pairs = [*self._pairs[n], *([check[1:][:: 1 if n % 2 else -1]] if check else ())]
        for pair in sorted(pairs, key=lambda pair: digest(rater, *sorted(pair))):
            unit = base._replace(kind="pair", text=pair[side], other=pair[1 - side])
            # A pair that was judged stays as it was shown, though a new run would turn it.
            unit = unit.flipped() if any(unit.flipped() == u for _, u in answers) else unit
            own = check if check and check.text in pair else None
            asks += [Ask(c, unit, own) for c in preferences]
        return asks

    def view(self, n: int, asks: Sequence[Ask], answers: Answers) -> dict[str, Any]:
        scene, photo = self.items[n].scene, self.photo(n)
        return {
            "photo": photo and f"photo/{n}",
            "photo_size": photo and photo[1],
            "scene": scene and {**scene_view(scene), "facts": in_words(scene)},
            # With a scene to judge by, references would only sway the rater.
            "references": [] if scene else self.items[n].references,
            "criteria": {c.name: _criterion_view(c) for c in self.study.criteria},
            "units": [_ask_view(ask, ask.answer(answers)) for ask in asks],
        }

    def planted(self, n: int) -> Planted | None:
        if n not in self._planted:
            errors = {error for criterion in self.study.criteria for error in criterion.notices}
            self._planted[n] = plant(self.items[n], self._texts[n], errors, self._values)
        return self._planted[n]

    def photo(self, n: int) -> tuple[bytes, tuple[int, int]] | None:
        """None where it has none, or where that cannot be read: it is then `unusable`."""
        if path := self._path(n):
            try:
                return _jpeg(path, self._state(n))
            except InputError as error:
                if n not in self._broken:
                    notify(f"Not shown: {error}")
                self._broken[n] = self._state(n)
        return None

    def can_show(self, n: int) -> bool:
        return not self._path(n) or self.photo(n) is not None

    def unusable(self) -> Collection[int]:
        """A photo that has come back, or has changed, is tried again."""
        return {n for n, state in list(self._broken.items()) if state == self._state(n)}

    def _path(self, n: int) -> str | None:
        scene = self.items[n].scene
        return scene.image if scene else None

    def _state(self, n: int) -> Any:
        try:
            found = os.stat(self._path(n) or "")  # noqa: PTH116
        except OSError:
            return None
        return found.st_mtime_ns, found.st_size

    @cached_property
    def _values(self) -> dict[str, list[Entity]]:
        from nlgkit.eval.auditing.planting import values_by_predicate

        return values_by_predicate(item.scene for item in self.items if item.scene)

    @cached_property
    def _pairs(self) -> list[list[tuple[str, str]]]:
        return list(schedule(self._texts, self.study.pairs_per_item))


def schedule(texts: Sequence[Sequence[str]], most: int) -> Iterator[list[tuple[str, str]]]:
    """For each item, pairs of different texts: those of the systems that have met least.

    Two systems change sides each time that they meet.
    """
    met: Counter[tuple[int, int]] = Counter()
    seen: Counter[int] = Counter()
    for own in texts:
        rivals = [(a, b) for a, b in combinations(range(len(own)), 2) if own[a] != own[b]]
        pairs: list[tuple[str, str]] = []
        while rivals and len(pairs) < most:
            a, b = min(rivals, key=lambda pair: (met[pair], seen[pair[0]] + seen[pair[1]]))
            pairs.append((own[a], own[b]) if (met[a, b] + a + b) % 2 else (own[b], own[a]))
            # The answer will count for whoever wrote these two texts.
            settled = {(c, d) for c, d in rivals if {own[c], own[d]} == {own[a], own[b]}}
            met.update(settled)
            seen.update(system for pair in settled for system in pair)
            rivals = [pair for pair in rivals if pair not in settled]
        yield pairs


@lru_cache(maxsize=256)
def _jpeg(path: str, state: object) -> tuple[bytes, tuple[int, int]]:
    return jpeg(path, PHOTO_SIDE, PHOTO_QUALITY)


def _criterion_view(criterion: Criterion) -> dict[str, Any]:
    shown = ("kind", "question", "instructions", "lowest", "highest", "labels", "ties")
    return {name: getattr(criterion, name) for name in shown} | {
        "errors": list(criterion.errors.items()),
        "slider": len(criterion.scores) > MOST_BUTTONS,
    }


def _ask_view(ask: Ask, answer: Rating | None) -> dict[str, Any]:
    return {
        "key": ask.key,
        "criterion": ask.criterion.name,
        **{name: getattr(ask.unit, name) for name in ("kind", "text", "other")},
        "score": answer and answer.score,
        "marks": answer.marks if answer else [],
    }
