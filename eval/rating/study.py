"""A study: what raters are asked, and how the work is shared out. It is written in TOML."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from nlgkit.errors import InputError, unknown
from nlgkit.formats.records import brief, check_format
from nlgkit.formats.text import TOML_TYPES, PathLike, located, read_toml

FORMAT = 1
Asking = Literal["scale", "preference", "errors"]

_READY = Path(__file__).with_name("studies")
# A longer scale is shown as a slider, and its distances count as they stand.
MOST_BUTTONS = 11

_COUNTS = ("items", "raters_per_item", "items_per_rater", "pairs_per_item", "attention_checks")
_STUDY_KEYS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("base", "title", "instructions", "completion_code"), (str,)),
    **dict.fromkeys(("format", *_COUNTS), (int,)),
    **dict.fromkeys(("criteria", "systems"), (list,)),
    "abandoned_after": (int, float),
}
_CRITERION_KEYS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("name", "kind", "question", "instructions"), (str,)),
    **dict.fromkeys(("scale", "labels", "notices"), (list,)),
    **dict.fromkeys(("parse", "ties", "lower_is_better"), (bool,)),
    "errors": (dict, list),
}
_KEYS_OF_KIND = {
    "scale": ("scale", "labels", "parse", "lower_is_better"),
    "preference": ("ties",),
    "errors": ("errors",),
}
# Unlike `name` or `format`, these are never a kind of error.
_NO_ERRORS = ("question", "instructions", "completion_code")


@dataclass(frozen=True)
class Criterion:
    name: str
    question: str
    kind: Asking = "scale"
    instructions: str = ""
    lowest: int = 0
    highest: int = 0
    #: One for each point of the scale, one for each end, or none.
    labels: Sequence[str] = ()
    lower_is_better: bool = False
    #: Whether a photo's parse is rated on this scale too.
    parse: bool = False
    ties: bool = True
    #: Each kind of error, and what it means.
    errors: Mapping[str, str] = field(default_factory=dict)
    #: The planted errors that an attentive rater marks down on this criterion.
    notices: Sequence[str] = ()

    @property
    def scores(self) -> Sequence[int]:
        """A preference is 1 for the text shown first, and -1 for the other."""
        if self.kind == "preference":
            return (1, 0, -1) if self.ties else (1, -1)
        return range(self.lowest, self.highest + 1)

    @property
    def slug(self) -> str:
        """For the names of its files."""
        return re.sub(r"[\W_]+", "-", self.name.casefold()).strip("-")[:60]

    def measures_as(self, other: Criterion) -> bool:
        """Whether answers to the two can be pooled. The wording may differ."""
        both = (self, other)
        return len({(c.kind, c.scores, c.lower_is_better, frozenset(c.errors)) for c in both}) == 1


@dataclass(frozen=True)
class Study:
    criteria: Sequence[Criterion]
    title: str = "Rate descriptions"
    instructions: str = ""
    systems: Sequence[str] = ()
    items: int | None = None
    raters_per_item: int | None = None
    items_per_rater: int | None = None
    pairs_per_item: int = 3
    #: Minutes of silence, after which a rater's unfinished items go back.
    abandoned_after: float = 30
    attention_checks: int = 0
    completion_code: str | None = None

    @property
    def name(self) -> str:
        """One run may have several studies, and each shares out its own work."""
        criteria = ", ".join(sorted(criterion.name for criterion in self.criteria))
        return f"{criteria} of {', '.join(sorted(self.systems))}" if self.systems else criteria


def ready_studies() -> list[str]:
    return sorted(path.stem for path in _READY.glob("*.toml"))


def read_study(given: PathLike = "paper") -> Study:
    """From a file, or a ready one by its name."""
    path = Path(given)
    if not path.is_file() and str(given) in ready_studies():
        path = _READY / f"{given}.toml"
    elif not path.exists():
        raise InputError(f"no such file; the ready studies are {', '.join(ready_studies())}", path)
    written = read_toml(path, "a study")
    check_format(written.get("format", FORMAT), FORMAT, path)
    with located(path):
        _check_keys(written, _STUDY_KEYS)
        if (base := written.pop("base", None)) is not None:
            if base not in ready_studies():
                raise InputError(unknown("base", base, ready_studies()))
            written = read_toml(_READY / f"{base}.toml", "a study") | written
        for key in written.keys() & {*_COUNTS, "abandoned_after"}:
            if not written[key] > 0 and (key, written[key]) != ("attention_checks", 0):
                raise InputError(f"{key} must be above 0, not {written[key]}")
        if not written.get("completion_code", "unset").strip():
            raise InputError("completion_code is empty; without it, each rater gets their own")
        _check_texts("systems", written.get("systems", ()))
        if not (tables := written.pop("criteria", None)):
            raise InputError('a study needs [[criteria]], or a ready one as in base = "paper"')
    criteria: list[Criterion] = []
    for n, table in enumerate(tables, 1):
        with located(path, f"criterion {n}"):
            new = _criterion(table)
            if not new.slug or new.slug in (old.slug for old in criteria):
                raise InputError(f"it needs a name of its own, not {new.name!r}")
            criteria.append(new)
    if written.get("attention_checks") and not any(c.notices for c in criteria):
        raise InputError("attention_checks needs a criterion that notices some error", path)
    written.pop("format", None)
    return Study(criteria, **written)


def paper_scale() -> Criterion:
    return read_study(_READY / "paper.toml").criteria[0]


def _criterion(table: Any) -> Criterion:
    if not isinstance(table, dict):
        raise InputError("write each criterion under a line [[criteria]]")
    # In TOML, whatever follows a table's heading belongs to that table.
    for key in table.keys() & _STUDY_KEYS.keys() - _CRITERION_KEYS.keys():
        raise InputError(f"{key} stands under [[criteria]]; move it above the first such line")
    _check_keys(table, _CRITERION_KEYS)
    for key in (key for key in ("name", "question") if not table.get(key, "").strip()):
        raise InputError(f"it needs a {key}")
    kind = table.get("kind", "errors" if "errors" in table else "scale")
    if kind not in get_args(Asking):
        raise InputError(unknown("kind", kind, get_args(Asking)))
    for other, keys in _KEYS_OF_KIND.items():
        for key in table.keys() & keys if other != kind else ():
            raise InputError(f'{key} is only for kind = "{other}", and this is "{kind}"')
    fields = {**table, "kind": kind, "name": table["name"].strip()}
    if kind == "scale":
        fields |= _scale(fields.pop("scale", []), table.get("labels", []))
    elif kind == "errors":
        fields |= {"errors": _errors(table.get("errors", {})), "lower_is_better": True}
    if "notices" in table:
        from nlgkit.eval.auditing.planting import ERRORS

        for error in (error for error in table["notices"] if str(error) not in ERRORS):
            raise InputError(unknown("planted error", str(error), ERRORS))
    fields.setdefault("notices", ["invented" if kind == "errors" else "shuffled"])
    return Criterion(**fields)


def _scale(scale: list[Any], labels: list[Any]) -> dict[str, Any]:
    _check_texts("labels", labels)
    if scale[1:] and all(isinstance(point, str) for point in scale) and not labels:
        lowest, highest, labels = 1, len(scale), scale
    elif scale[1:] and all(type(point) is int for point in scale) and _rises(scale):
        lowest, highest = scale[0], scale[-1]
    else:
        raise InputError('it needs a scale, such as [1, 5], or ["bad", "fair", "good"] for 1 to 3')
    points = highest - lowest + 1
    if len(labels) not in (0, 2, points if points <= MOST_BUTTONS else 2):
        each = f", or all {points} points" * (points <= MOST_BUTTONS)
        raise InputError(f"it has {len(labels)} labels; name the two ends{each}")
    return {"lowest": lowest, "highest": highest, "labels": labels}


def _rises(points: list[int]) -> bool:
    """Its two ends, or every point."""
    is_whole = all(point == points[0] + n for n, point in enumerate(points))
    return is_whole or (len(points) == 2 and -1e6 <= points[0] < points[1] <= 1e6)


def _errors(errors: dict[str, Any] | list[Any]) -> dict[str, str]:
    if isinstance(errors, list):
        _check_texts("errors", errors)
        errors = dict.fromkeys(errors, "")
    for key in errors.keys() & {*_STUDY_KEYS, *_CRITERION_KEYS}:
        if errors[key] and (key in _NO_ERRORS or not isinstance(errors[key], str)):
            raise InputError(f"{key} stands under [criteria.errors]; move it above that line")
    _check_texts("errors", list(errors.values()))
    if not errors or not all(map(str.strip, errors)):
        raise InputError('it needs its kinds of error, as in errors = ["false", "clumsy"]')
    return errors


def _check_keys(table: Mapping[str, Any], types: Mapping[str, tuple[type, ...]]) -> None:
    for key, value in table.items():
        if key not in types:
            raise InputError(unknown("key", key, types))
        if type(value) not in types[key]:
            wanted = TOML_TYPES[types[key][0]]
            wanted = (
                "under a line [[criteria]], in double brackets" if key == "criteria" else wanted
            )
            raise InputError(f"{key} must be {wanted}, not {brief(value)}")


def _check_texts(key: str, values: Sequence[Any]) -> None:
    for value in (value for value in values if not isinstance(value, str)):
        raise InputError(f"{key} must hold texts in quotes, not {brief(value)}")
