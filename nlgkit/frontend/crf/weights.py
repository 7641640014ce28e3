"""The weights of equations 2 to 5, and their file."""

from __future__ import annotations

import json
import math
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from nlgkit.errors import InputError, unknown
from nlgkit.formats.files import write_text
from nlgkit.formats.records import check_format, read_json
from nlgkit.formats.text import PathLike

FORMAT = 1
SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Weights:
    alpha0: float = 1.0  # all image terms
    alpha1: float = 1.0  # all text terms
    beta0: float = 1.0  # detectors
    beta1: float = 1.0  # attribute classifiers
    beta2: float = 1.0  # preposition functions
    gamma0: float = 1.0  # modifier with noun, in text
    gamma1: float = 1.0  # preposition with two nouns, in text


def save_weights(weights: Weights, path: Path) -> None:
    write_text(path, json.dumps({"format": FORMAT, **asdict(weights)}, indent=1) + "\n")


def load_weights(path: PathLike) -> Weights:
    """A weight that the file leaves out is 1."""
    record = read_json(path)
    if not isinstance(record, dict):
        raise InputError("not a file from `nlgkit train crf`", path)
    check_format(record.pop("format", FORMAT), FORMAT, path)
    names = [field.name for field in fields(Weights)]
    for name, value in record.items():
        if name not in names:
            raise InputError(unknown("weight", name, names), path)
        if not (isinstance(value, int | float) and 0 <= value < math.inf):
            raise InputError(f"{name} must be a number, 0 or more", path)
    return Weights(**record)
