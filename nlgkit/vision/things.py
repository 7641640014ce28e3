"""Things: DETR's overlapping detections, merged into one node an object with rival labels."""

from __future__ import annotations

import numpy as np

from nlgkit.evidence import Region
from nlgkit.vision.networks.detr import NOUNS, Detections

KEEP = 0.93


def find_things(detections: Detections, size: tuple[int, int]) -> list[Region]:
    out = []
    for scores, box in zip(detections.scores, detections.boxes * np.tile(size, 2), strict=True):
        if scores.max() >= KEEP:
            labels = {
                NOUNS[at]: float(scores[at]) for at in np.argsort(-scores)[:3] if scores[at] > 0.02
            }
            out.append(Region(labels, "thing", tuple(round(float(v), 1) for v in box)))
    return sorted(out, key=lambda r: -max(r.labels.values()))
