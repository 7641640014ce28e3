"""The items of a run and the texts made elsewhere: from files, or from the run that is added to."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nlgkit.errors import Failure, InputError, UsageError
from nlgkit.eval.comparison import Comparison, SystemRow
from nlgkit.eval.inputs.aligning import Aligner, common_items, gather, leading
from nlgkit.eval.inputs.reading import read_texts
from nlgkit.eval.inputs.suspicions import refuse_misreading
from nlgkit.eval.runs.experiment import Experiment, listed
from nlgkit.eval.scoring.breakdowns import predicates
from nlgkit.facts import load_phrases, predicate_words
from nlgkit.formats.given import bare_path
from nlgkit.formats.ids import Keyed, align, some
from nlgkit.formats.pairing import settle
from nlgkit.formats.readings import Reading, listening, tell
from nlgkit.inputs import load
from nlgkit.plugin.base import Item
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress
from nlgkit.scene import Scene


@dataclass(frozen=True)
class Gathered:
    items: Sequence[Item]
    #: A row for each file of outputs that was given.
    rows: Sequence[SystemRow]
    tokenize: str
    #: Where the items came from, in words.
    source: str
    left_out: Sequence[str]
    #: As in `Making`.
    matching: Mapping[str, Any]
    categories: Mapping[str, str]
    failures: Sequence[Failure] = ()
    paths: Sequence[Path] = ()


def from_files(asked: Experiment, registry: Registry, progress: Progress | None) -> Gathered:
    given = _outputs(asked, registry)
    truth, given = gather(
        *(registry, asked.references, asked.source, asked.boxes),
        *(given, asked.settings, progress),
        strict=False,
    )
    items, texts, left_out = common_items(truth, dict(zip(asked.systems, given, strict=True)))
    leader = leading(truth, given)
    matching = {
        "ids": list(leader.values),
        "has_ids": leader.has_ids,
        "field": next((reading.id for reading in leader.readings), None),
        "files": truth.references.files if truth.references else {},
        "keys": truth.keys,
    }
    parsed = truth.scenes.values.values() if truth.scenes else ()
    return Gathered(
        list(map(_anchored, items)),
        _rows(asked, texts),
        asked.tokenize or truth.tokenize,
        "outputs made elsewhere" if asked.source is None else _named(truth.paths),
        left_out,
        matching,
        _categories(asked, registry, matching) or truth.categories,
        [each for each in parsed if isinstance(each, Failure)],
        truth.paths,
    )


def from_run(
    earlier: Comparison, asked: Experiment, registry: Registry, progress: Progress | None
) -> Gathered:
    """The run's own items. A new file must have a text for each, or others would lose theirs."""
    matching = earlier._making.matching or {"ids": [item.id for item in earlier.items]}
    items = _checked_items(earlier, asked, registry, matching, progress)
    ours, texts, said = _leader(matching, items), {}, list(earlier.left_out)
    for name, keyed in zip(asked.systems, _outputs(asked, registry), strict=True):
        told: list[Reading] = []
        with listening(told.append):
            keyed = settle([ours], [keyed])[1]
        tell(*(reading for reading in told if reading.name != ours.source))
        if items[0].references and len(items) == len(ours.values):
            refuse_misreading(keyed, ours)
        aligner = Aligner(list(ours.values), ours.has_ids, strict=False)
        theirs = aligner.take(keyed, f"output of {name}")
        if missing := [item.id for item in items if item.id not in theirs]:
            cause = f"has no text for {len(missing):,} of the run's {len(items):,} items: "
            cause += f"{some(missing, 3)}. To leave those out for every system, run them all anew"
            raise InputError(cause, keyed.source or None)
        texts[name] = [theirs[item.id] for item in items]
        said += [sentence for sentence in aligner.said if "matched no item" in sentence]
    categories = _categories(asked, registry, matching) or earlier._making.categories
    rows = _rows(asked, texts)
    return Gathered(items, rows, earlier.tokenizer, earlier.source, said, matching, categories)


def seen_predicates(
    asked: Experiment, registry: Registry, items: Sequence[Item]
) -> Sequence[str] | None:
    """Those of the items' predicates that the training triples have, or that a phrases file has."""
    if asked.seen is None:
        return None
    every, known = set[str]().union(*(predicates(item.scene) for item in items)), set[str]()
    sources: list[Any] = (
        listed(asked.seen) if isinstance(asked.seen, list | tuple) else [asked.seen]
    )
    for source in sources if all(map(bare_path, sources)) else [sources]:
        if (path := bare_path(source)) and path.lower().endswith(".toml"):
            known |= set(filter(load_phrases(path).knows, every))
            continue
        told: list[Reading] = []
        with listening(told.append):
            scenes = [
                s for s in load(source, registry, asked.settings).scenes if isinstance(s, Scene)
            ]
        tell(*(replace(reading, role="training triples") for reading in told))
        spelt = {_spelling(predicate) for scene in scenes for predicate in predicates(scene)}
        known |= {predicate for predicate in every if _spelling(predicate) in spelt}
    return sorted(known)


def _spelling(predicate: str) -> str:
    return " ".join(predicate_words(predicate)).lower()


def _outputs(asked: Experiment, registry: Registry) -> list[Keyed[str]]:
    return [read_texts(own, registry, f"the outputs of {n}") for n, own in asked.systems.items()]


def _rows(asked: Experiment, texts: Mapping[str, Sequence[str]]) -> list[SystemRow]:
    return [
        SystemRow(name, "file", f"Made elsewhere: {_named([asked.systems[name]])}.", theirs)
        for name, theirs in texts.items()
    ]


def _leader(matching: Mapping[str, Any], items: Sequence[Item] = ()) -> Keyed[tuple[str, ...]]:
    """Stands for the input as it was first read, with the items that were then left out."""
    references = {item.id: item.references for item in items}
    values = {id: references.get(id, ()) for id in matching["ids"]}
    numbered = "field" in matching and not matching["field"] and matching["has_ids"]
    reading = Reading("the run", "triples" if numbered else "items", id=matching.get("field"))
    reading._is_file = False
    return Keyed(
        *(values, matching.get("has_ids", True), "the run", dict(matching.get("files", {}))),
        readings=(reading,),
        keys=matching.get("keys", {}),
    )


def _categories(
    asked: Experiment, registry: Registry, matching: Mapping[str, Any]
) -> dict[str, str]:
    if asked.categories is None:
        return {}
    told: list[Reading] = []
    with listening(told.append):
        ours = _leader(matching)
        keyed = settle([ours], [read_texts(asked.categories, registry, "the categories")])[1]
    # Whatever else the file holds is rightly unused.
    tell(*(replace(reading, role="categories", _unused=[]) for reading in told[1:]))
    if not (found := align(ours.values, keyed, ours.has_ids)):
        cause = f"has none of the items' ids; its own look like {some(keyed.values, 2)}"
        raise InputError(cause, keyed.source or None)
    return {id: " ".join(category.split()) for id, category in found.items()}


def _checked_items(
    earlier: Comparison,
    asked: Experiment,
    registry: Registry,
    matching: Mapping[str, Any],
    progress: Progress | None,
) -> list[Item]:
    """An input that is given again must be the run's. Only boxes that it never kept are taken."""
    items = list(earlier.items)
    if asked.source is None and asked.references is None and asked.boxes is None:
        return items
    with listening(lambda reading: None):
        truth, _ = gather(
            *(registry, asked.references, asked.source, asked.boxes),
            *((), asked.settings, progress),
            strict=False,
        )
    lacks_boxes = items[0].objects is None
    ours = _leader(matching)
    parts: list[tuple[str, Keyed[Any] | None, str]] = [
        ("references", truth.references, "references"),
        ("scene", truth.scenes, "scene"),
        ("true boxes", truth.objects, "objects"),
    ]
    for what, file, held in parts:
        if file is None or (what == "references" and asked.references is None):
            continue
        theirs: dict[str, Any] = align(ours.values, file, ours.has_ids)
        if what == "true boxes" and lacks_boxes and all(item.id in theirs for item in items):
            items = [replace(item, objects=theirs[item.id]) for item in items]
        odd = [i.id for i in items if _essence(theirs.get(i.id)) != _essence(getattr(i, held))]
        odd += [id for id in file.values if what == "scene" and id not in ours.values]
        if odd:
            raise UsageError(
                f"--add keeps the run's items, and {file.source} differs in the {what} of "
                f"{some(odd, 3)}. Leave that file out, or make a new run"
            )
    return items


def _essence(held: object) -> object:
    if isinstance(held, Scene):
        return held.entities, held.relations
    return sorted(filter(str.strip, held)) if isinstance(held, tuple) else held


def _anchored(item: Item) -> Item:
    """The run must find its photos from any working directory."""
    if item.scene and item.scene.image:
        image = os.path.abspath(item.scene.image)  # noqa: PTH100
        return replace(item, scene=replace(item.scene, image=image))
    return item


def _named(sources: Sequence[object]) -> str:
    """Only a path's last parts, since a report is passed around."""
    paths = [Path(path) for path in map(bare_path, sources) if path]
    if len(paths) != 1:
        return f"{len(paths):,} photos" if paths else "passed from Python"
    if str(paths[0]) == "-":
        return "standard input"
    parts = Path(os.path.abspath(paths[0])).parts[1:]  # noqa: PTH100
    return "/".join(parts[-2:] if paths[0].is_dir() else parts[-1:])
