"""Specs as others may see them: short labels for systems, and options without their secrets."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress

from nlgkit.errors import UsageError
from nlgkit.plugin.options import Spec, parse_spec

_SECRETS = re.compile(r"(?<=://)[^/]*@|\?\w+=.*")
_SECRET_OPTION = re.compile(r"(?i)(^|_|api)(key|token|secret|passw(or)?d|auth|credentials?)$")
# No other variable, so that a recipe from someone else cannot send away one's own keys.
_VARIABLE = re.compile(r"\$\{(NLGKIT_\w+)\}")
_HOST = re.compile(r"://(?:.*@)?([\w.:-]*)", re.DOTALL)
_FILE_SUFFIX = re.compile(r"(?i)(?<=.)\.[a-z][a-z0-9]{1,4}(\.gz)?$")
_LONGEST_VALUE = 24
_MOST_FOLDERS = 3


def labels(variants: Mapping[int, Spec]) -> dict[int, str]:
    """Each name with the options in which its namesakes differ. Only equal variants share one."""
    values: dict[tuple[str, str], set[str | None]] = {
        (own.name, key): set() for own in variants.values() for key in own.options
    }
    for (name, key), held in values.items():
        held.update(own.options.get(key) for own in variants.values() if own.name == name)
    short = {
        at: short_values(at[1], (v for v in held if v is not None)) for at, held in values.items()
    }
    found, rivals = {}, defaultdict[str, list[Spec]](list)
    for n, own in variants.items():
        keys = [key for key in own.options if len(values[own.name, key]) > 1]
        keys.sort(key=lambda key: (key != "planner", key))
        label = "-".join([own.label, *(_part(k, short[own.name, k][own.options[k]]) for k in keys)])
        # Values that are hidden may leave two labels alike.
        if own not in (alike := rivals[label.casefold()]):
            alike.append(own)
        found[n] = f"{label}({alike.index(own) + 1})" if alike.index(own) else label
    return found


def short_values(key: str, values: Iterable[str]) -> dict[str, str]:
    """Each fit for a file name, without secrets, and just long enough to tell them apart."""
    values = set(values)
    tries = [{value: _short(key, value, n) for value in values} for n in range(_MOST_FOLDERS + 2)]
    return max(tries, key=lambda short: len({value.casefold() for value in short.values()}))


def _part(key: str, short: str) -> str:
    if key == "planner":
        return short
    return key if _SECRET_OPTION.search(key) else f"{key}={short}"


def _short(key: str, value: str, parts: int) -> str:
    """Of a path, its last `parts`; with 0, only the start of the last."""
    if key == "planner" and (inner := _nested(value)):
        options = (_part(k, _short(k, v, parts)) for k, v in inner.options.items())
        return "-".join([_plain(inner.name), *options])
    if _SECRET_OPTION.search(key):
        return "hidden"
    if address := _HOST.search(value):
        return _plain(address[1])
    path = re.split(r"[/\\]", _SECRETS.sub("", value).rpartition("@")[2].rstrip("/\\"))
    plain = _plain(_FILE_SUFFIX.sub("", "/".join(path[-max(parts, 1) :])))
    return plain if parts else plain[:_LONGEST_VALUE].strip("._")


def _plain(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", text).strip("._")


def _nested(value: str) -> Spec | None:
    with suppress(UsageError):
        return spec if (spec := parse_spec(value)).options else None
    return None


class Secrets:
    """Puts the names of environment variables in the place of keys and passwords."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)

    def hidden(self, spec: Spec) -> Spec:
        return spec._replace(options={k: self._hide(k, v) for k, v in spec.options.items()})

    def _hide(self, key: str, value: str) -> str:
        if key == "planner" and (inner := _nested(value)):
            return self.hidden(inner).written()
        if _SECRET_OPTION.search(key):
            return self._variable(key, value)

        def part(found: re.Match[str]) -> str:
            if found[0].endswith("@"):
                return self._variable(f"{key}_login", found[0][:-1]) + "@"
            name, _, rest = found[0].partition("=")
            return f"{name}={self._variable(f'{key}_query', rest)}"

        return _SECRETS.sub(part, value)

    def _variable(self, name: str, secret: str) -> str:
        if secret not in self._values[name]:
            self._values[name].append(secret)
        nth = self._values[name].index(secret)
        return f"${{NLGKIT_{name.upper()}{f'_{nth + 1}' if nth else ''}}}"


def shown(key: str, value: str) -> str:
    """A value for a report, which is passed around."""
    if key == "planner" and (inner := _nested(value)):
        return inner._replace(options={k: shown(k, v) for k, v in inner.options.items()}).written()
    return "(hidden)" if _SECRET_OPTION.search(key) else _SECRETS.sub("", value)


def revealed(spec: Spec) -> Spec:
    """With each `${NLGKIT_...}` filled in from the environment."""

    def fill(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise UsageError(f"{spec.name} needs a secret that no run keeps: set {found[1]} to it")
        return os.environ[found[1]]

    return spec._replace(options={k: _VARIABLE.sub(fill, v) for k, v in spec.options.items()})
