"""`LABEL=name:option=value,...`, and options converted by a constructor's annotations."""

from __future__ import annotations

import inspect
import math
import os
import re
import sys
import types
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from nlgkit.errors import UsageError, unknown
from nlgkit.formats.given import split_options
from nlgkit.formats.options import parse_options, words

_SPEC = re.compile(r"(?:([^=:]+)=)?([^=:,]+)(?::(.*))?", re.DOTALL)
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_NONE = type(None)


class Spec(NamedTuple):
    label: str
    name: str
    options: Mapping[str, str]

    def written(self) -> str:
        """Without its label, as `parse_spec` reads it back."""
        options = ",".join(words(*option) for option in self.options.items())
        return f"{self.name}:{options}" if options else self.name


class Option(NamedTuple):
    name: str
    type: Any
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    def __str__(self) -> str:
        default = "(required)" if self.required else f"= {self.default!r}"
        return f"{self.name}: {_type_name(self.type)} {default}"


def parse_spec(text: str) -> Spec:
    match = _SPEC.fullmatch(text.strip())
    if not match:
        raise UsageError(f"cannot read {text!r}; write NAME, NAME:option=value or LABEL=NAME")
    label, name, rest = (part.strip() for part in match.groups(""))
    return Spec(label or name, name, parse_options(rest, text))


def paths_in(spec: str) -> Iterator[Path]:
    """Whatever may be a path among a spec's options, so that no output is written over it."""
    with suppress(UsageError):  # whoever starts the plugin says so
        for value in parse_spec(spec).options.values():
            for part in {value, *map(str.strip, value.split(","))} - {""}:
                with suppress(UsageError):
                    yield Path(split_options(os.path.expanduser(part))[0])  # noqa: PTH111
            # A planner has options of its own, and so may a file.
            yield from paths_in(value)


def options_of(cls: type) -> dict[str, Option]:
    """The constructor's keyword arguments. `**options` stands for the base's optional ones."""
    if cls.__init__ is object.__init__:  # type: ignore[misc]
        return {}
    parameters = inspect.signature(cls).parameters.values()
    found = {
        p.name: Option(p.name, _annotation(cls, p), p.default)
        for p in parameters
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    if any(p.kind == p.VAR_KEYWORD for p in parameters):
        inherited = options_of(cls.__mro__[1]).items()
        found |= {name: o for name, o in inherited if name not in found and not o.required}
    return found


def convert_options(cls: type, spec: Spec) -> dict[str, Any]:
    """The spec's options as the constructor wants them."""
    known = options_of(cls)
    values = {}
    for name, text in spec.options.items():
        if name not in known:
            raise UsageError(f"{spec.name}: {unknown('option', name, known)}")
        try:
            values[name] = _convert(text, known[name].type)
        except (ValueError, KeyError, TypeError):
            wanted = _type_name(known[name].type)
            raise UsageError(f"{spec.name}: {name} must be {wanted}, not {text!r}") from None
    for name, option in known.items():
        if option.required and name not in values:
            raise UsageError(f"{spec.name} needs the option {name}: write {spec.name}:{name}=...")
    return values


def _annotation(cls: type, parameter: inspect.Parameter) -> Any:
    annotation = parameter.annotation
    if isinstance(annotation, str):
        # One by one, since a name imported only for type checkers must not spoil the others.
        scope = getattr(cls.__init__, "__globals__", {})  # type: ignore[misc]
        module = getattr(sys.modules.get(cls.__module__), "__dict__", {})
        try:
            return eval(annotation, {"Path": Path, "Literal": Literal, **module, **scope})
        except Exception:
            annotation = parameter.empty
    if annotation is parameter.empty:
        guessed = type(parameter.default)
        return guessed if guessed in (bool, int, float) else str
    return annotation


def _convert(text: str, annotation: Any) -> Any:
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Annotated:
        return _convert(text, arguments[0])
    if origin in (Union, types.UnionType):
        if _NONE in arguments and text.lower() == "none":
            return None
        for member in (member for member in arguments if member is not _NONE):
            with suppress(ValueError, KeyError, TypeError):
                return _convert(text, member)
        raise ValueError(text)
    if origin is Literal:
        return {str(choice): choice for choice in arguments}[text]
    if origin in (list, tuple, set, frozenset, Sequence):
        items = [_convert(part.strip(), (*arguments, str)[0]) for part in text.split(",") if part]
        return tuple(items) if origin is Sequence else origin(items)
    if annotation is bool:
        return _TRUTH[text.lower()]
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return {str(m.value): m for m in annotation}.get(text) or annotation[text]
    if annotation is Path:
        return Path(os.path.expanduser(text))  # noqa: PTH111  (pathlib's raises on ~name)
    if annotation is float and math.isnan(float(text)):
        raise ValueError(text)
    return annotation(text) if annotation in (int, float) else text


def _type_name(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type_name(arguments[0])
    if origin in (Union, types.UnionType):
        return " or ".join(dict.fromkeys(map(_type_name, arguments)))
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return " or ".join(repr(member.value) for member in annotation)
    if annotation is _NONE:
        return "none"
    name = getattr(origin or annotation, "__name__", str(annotation))
    return {"Path": "path", "PathLike": "path"}.get(name, name)
