"""Holds the public surface to `samples/released.json`, which describes the last release.

To release, run this file as a script. It records today's surface, so the tests must pass first.
"""

import dataclasses
import inspect
import json
import re
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest
import typer

import nlgkit
from nlgkit.cli.app import main
from nlgkit.eval.rating.app import create_app
from nlgkit.plugin.registry import Registry

SAMPLES = Path(__file__).parents[1] / "samples"
RECORD = SAMPLES / "released.json"
NAMES = (SAMPLES / "public-names.txt").read_text().split()
POSITIONAL = ("positional_only", "positional_or_keyword")
# Only our own functions can make these: their constructors take private types.
MADE_BY_US = ("nlgkit.Comparison", "nlgkit.Scores", "nlgkit.lm.LanguageModel")


@cache
def surface():
    """Each public thing, by a key such as `nlgkit.Scene.triples` or `nlgkit score --refs`."""
    found = {}
    for name in NAMES:
        module, _, attribute = name.rpartition(".")
        found |= _described(name, getattr(import_module(module), attribute))
    for name, result in _results().items():
        found |= _described(name, type(result))
        found |= {f"{name}.{key}": {} for key in vars(result) if not key.startswith("_")}
    registry = Registry()
    for kind in ("generators", "metrics", "readers"):
        for name, cls in getattr(registry, kind).items():
            found[f"{kind} {name}"] = {"parameters": _parameters(cls)}
    for name, hook in vars(registry._manager.hook).items():
        found[f"hook {name}"] = {"arguments": list(hook.spec.argnames)}
    return json.loads(json.dumps(found | _flags([]) | _routes()))


def _described(name, value):
    if not inspect.isclass(value):
        return {name: {"parameters": _parameters(value)} if inspect.isfunction(value) else {}}
    bases = [base.__name__ for base in value.__mro__[1:] if not base.__name__.startswith("_")]
    found = {name: {"bases": bases}}
    if not name.startswith(("result of", *MADE_BY_US)):
        found[name]["parameters"] = _parameters(value)
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value) if field.name[0] != "_"]
        found[name] |= {"fields": fields, "frozen": value.__dataclass_params__.frozen}
    for base in reversed(value.__mro__):
        for key, member in vars(base).items() if base.__module__.startswith("nlgkit") else ():
            if key[0] != "_" and key not in found[name].get("fields", ()):
                method = inspect.isfunction(member) and {"parameters": _parameters(member)}
                found[f"{name}.{key}"] = method or {}
    return found


def _parameters(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # an exception that keeps Python's constructor
        return []
    return [
        [p.name, p.kind.name.lower(), None if p.default is p.empty else repr(p.default)]
        for p in parameters
    ]


def _results():
    """Objects that public functions return, whose classes have no public name."""
    references = {"1": ["a cow", "one cow"], "2": ["a dog", "one dog"]}
    texts = {"1": "a cow", "2": "a cat"}
    options = {"references": references, "metrics": ["bleu-1"]}
    comparison = nlgkit.compare(systems={"a": texts, "b": texts}, samples=20, **options)
    with tempfile.TemporaryDirectory() as folder:
        ratings = Path(folder, "ratings.csv")
        ratings.write_text("id,text,rating\n1,a cow,4\n2,a cat,2\n2,one dog,4\n1,no,1\n")
        agreement = import_module("nlgkit.eval").correlate(ratings, **options)
    return {
        "nlgkit.Comparison": comparison,
        "nlgkit.Scores": nlgkit.score(texts, **options),
        "result of score": comparison.scores["a"]["bleu-1"],
        "result of test": comparison.test("bleu-1", "a", "b"),
        "result of correlate": agreement,
        "result of correlate, for a metric": agreement.correlations["bleu-1"],
    }


def _flags(path):
    with patch.object(typer.Typer, "__call__", autospec=True) as call, suppress(SystemExit):
        main([*path, "--help"])
    command = typer.main.get_command(call.call_args.args[0])
    for name in path:
        command = command.commands[name]
    title = " ".join(("nlgkit", *path))
    found = {title: {"required": [p.opts[0] for p in command.params if _is_required_flag(p)]}}
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for p in command.params:
        facts = {"type": p.type.name, "several": p.multiple or p.nargs != 1}
        facts |= {"choices": list(getattr(p.type, "choices", ())), "optional": not p.required}
        facts["default"] = str(p.default)
        spellings = [arguments.index(p) + 1] if p in arguments else (*p.opts, *p.secondary_opts)
        found |= {f"{title} {spelling}": facts for spelling in spellings}
    for name in getattr(command, "commands", ()):
        found |= _flags([*path, name])
    return found


def _is_required_flag(parameter):
    return parameter.required and parameter.param_type_name == "option"


def _routes():
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Path(shutil.copytree(SAMPLES / "run-1", Path(folder, "run"))))
    return {
        f"route {method} {re.sub(r':[a-z_]+>', '>', rule.rule)}": {}
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def breaks(old, new):
    """The ways in which a program written against `old` could fail with `new`."""
    for key, was in old.items():
        now = new.get(key)
        if key == "parameters":
            yield from _broken_calls(was, now or [])
        elif key in ("bases", "choices", "arguments"):
            yield from (f"{key} lost {lost}" for lost in set(was) - set(now))
        elif key == "required":
            yield from (f"{added} is required" for added in set(now) - set(was))
        elif key == "fields":
            yield from ["the fields changed"] * ((now or [])[: len(was)] != was)
        elif now != was and not (key == "optional" and now):
            yield f"{key} was {was}, and is {now}"


def _broken_calls(old, new):
    now = {name: (at, kind, default) for at, (name, kind, default) in enumerate(new)}
    for at, (name, kind, default) in enumerate(old):
        if name not in now:
            yield f"{name} is gone"
        elif kind in POSITIONAL and now[name][:2] != (at, kind):
            yield f"{name} has moved"
        elif default not in (None, now[name][2]):
            yield f"the default of {name} was {default}"
    for name in now.keys() - {name for name, _, _ in old}:
        if now[name][2] is None and not now[name][1].startswith("var_"):
            yield f"{name} is new, and has no default"


def test_nothing_released_has_broken():
    found = {
        key: list(breaks(old, surface()[key])) if key in surface() else ["it is gone"]
        for key, old in json.loads(RECORD.read_text()).items()
    }
    assert {key: faults for key, faults in found.items() if faults} == {}


def test_a_name_is_made_public_on_purpose():
    modules = [import_module(name) for name in {name.rpartition(".")[0] for name in NAMES}]
    assert {f"{m.__name__}.{name}" for m in modules for name in m.__all__} == set(NAMES)
    with pytest.raises(AttributeError):
        nlgkit.Secne  # noqa: B018


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        (lambda a, b=1, *, c=2: 0, False),
        (lambda a=0, b=1, d=3, *, e=4, c=2: 0, False),
        (lambda a, *, b=1, c=2: 0, True),
        (lambda a, d=3, b=1, *, c=2: 0, True),
        (lambda a, b=1, *, renamed=2: 0, True),
        (lambda a, b=1, *, c=3: 0, True),
        (lambda a, b=1, *, c: 0, True),
        (lambda a, b=1, *, c=2, d: 0, True),
    ],
)
def test_a_change_of_signature_is_judged(now, broken):
    was = _parameters(lambda a, b=1, *, c=2: 0)
    assert any(breaks({"parameters": was}, {"parameters": _parameters(now)})) == broken


if __name__ == "__main__":
    rows = (f" {json.dumps(key)}: {json.dumps(row)}" for key, row in sorted(surface().items()))
    RECORD.write_text("{\n" + ",\n".join(rows) + "\n}\n")
