"""What each rater is shown, and in what order. Nothing here lets a system's name out."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from nlgkit.eval.display import scene_view
from nlgkit.eval.rating.units import Unit, parse_unit, text_unit
from nlgkit.eval.run import Run


class Tasks:
    """One task an item: its parse, then its distinct texts.

    Orders come from hashes, so they differ between raters, and are the same after a restart.
    """

    def __init__(self, run: Run, sample: int | None = None) -> None:
        order = sorted(range(len(run.items)), key=lambda n: _hash(run.items[n].id))[:sample]
        self.items = [run.items[n] for n in order]
        self._units = [
            {
                *filter(None, [parse_unit(item)]),
                *(text_unit(item, row.texts[n]) for row in run.systems),
            }
            for n, item in zip(order, self.items, strict=True)
        ]
        #: By the key that the page sends back with a score.
        self.units = {_hash(*unit): unit for units in self._units for unit in units}

    def show(self, rater: str, given: Mapping[Unit, int], position: int | None) -> dict[str, Any]:
        """The rater's task at `position`, or else the first that is not finished."""
        order = sorted(range(len(self.items)), key=lambda n: _hash(rater, self.items[n].id))
        unfinished = [at for at, n in enumerate(order) if not self._units[n] <= given.keys()]
        if position is None:
            position = unfinished[0] if unfinished else len(order) - 1
        position = min(max(position, 0), len(order) - 1)
        number = order[position]
        item = self.items[number]
        units = sorted(self._units[number], key=lambda u: (u.kind != "parse", _hash(rater, *u)))
        others = [at for at in unfinished if at != position]
        return {
            "position": position,
            "total": len(order),
            "others_done": len(order) - 1 - len(others),
            "next": min(others, key=lambda at: (at < position, at), default=None),
            "photo": f"photo/{number}" if item.scene and item.scene.image else None,
            "scene": item.scene and scene_view(item.scene),
            # With a scene to judge by, references would only sway the rater.
            "references": [] if item.scene else item.references,
            "units": [
                {
                    "key": _hash(*unit),
                    "kind": unit.kind,
                    "text": unit.text,
                    "score": given.get(unit),
                }
                for unit in units
            ],
        }


def _hash(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]
