"""The commands for photos: `describe`, `parse`, `accuracy` and `cache`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from nlgkit.api import DEFAULT_GENERATOR
from nlgkit.cli.common import DebugOption, PluginOption, finish, generator_flag, progress, say
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.errors import Failure, InputError, OutputError, PluginError, UsageError
from nlgkit.formats.files import cache_dir, refuse_overwrite, write_atomic
from nlgkit.formats.records import json_line
from nlgkit.formats.scenes import to_record
from nlgkit.frontend import Settings, is_photo_input
from nlgkit.frontend.settings import own_models
from nlgkit.plugin.front_ends import choose
from nlgkit.plugin.options import paths_in
from nlgkit.plugin.registry import Registry
from nlgkit.plugin.running import run_generator
from nlgkit.scene import Scene


@with_photo_options
def describe(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO", help="Photos, or folders.")],
    settings: Settings,
    generator: Annotated[
        list[str] | None,
        generator_flag(f"NAME[:OPTIONS]. May be repeated.  [default: {DEFAULT_GENERATOR}]"),
    ] = None,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Describe photos. With several photos or generators, each line says which it is."""
    from nlgkit.frontend.runner import parse_photos

    specs = generator or [DEFAULT_GENERATOR]
    generators, failures = [], []
    several = len(photos) > 1 or photos[0].is_dir()
    with progress() as report:
        registry = Registry(plugin, settings, report)
        for spec in specs:
            try:
                generators.append(registry.generator(spec))
            except PluginError as error:
                if len(specs) == 1:
                    raise
                failures.append(Failure.of(spec, error, spec))
        for scene in parse_photos(photos, choose(registry, settings), settings, report):
            if isinstance(scene, Failure):
                failures.append(scene)
                continue
            for label, chosen in generators:
                [output] = run_generator(label, chosen, [scene])
                if output.failure:
                    failures.append(output.failure)
                    continue
                names = [scene.id] * several + [label] * (len(specs) > 1)
                print(*names, output.text, sep=": ", flush=True)
    finish([*registry.problems, *failures], debug)


@with_photo_options
def parse(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO|FOLDER...")],
    *,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="[default: standard output]"),
    ] = None,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write each photo here with its boxes and triples."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show why each node took its label.")
    ] = False,
    plugin: PluginOption = None,
    debug: DebugOption = False,
    settings: Settings,
) -> None:
    """Turn photos into scenes, as JSON Lines. Run it again to resume an interrupted run."""
    from nlgkit.frontend.crf.labeller import Labeller
    from nlgkit.frontend.drawing import check_folder, save_drawing
    from nlgkit.frontend.runner import gather

    output = None if output == Path("-") else output
    refuse_overwrite(
        output, [*photos, *own_models(settings), *(plugin or ()), *paths_in(settings.front_end)]
    )
    if output and not output.is_dir() and is_photo_input(output):
        raise OutputError(f"{output}: this is a photo's name; scenes go in a .jsonl file")
    if draw:
        check_folder(draw, photos)
        draw = draw.absolute()  # a front end may change the working folder
    registry = Registry(plugin, settings)
    chosen, labeller = choose(registry, settings), Labeller.of(settings)
    failures, written = [], 0
    with (
        progress() as report,
        write_atomic(output) if output else nullcontext(sys.stdout.buffer) as file,
    ):
        for seen in gather(photos, chosen, settings, report, skip=draw):
            if isinstance(seen, Failure):
                failures.append(seen)
                continue
            scene = seen.scene(labeller)
            file.write(json_line(to_record(scene)).encode())
            file.flush()
            written += 1
            if explain:
                say(f"\n{seen.path}\n{labeller.explain(seen.evidence)}")
            if draw:
                save_drawing(draw, seen, scene)
    if output:
        say(f"Wrote {written:,} scene{'s' * (written != 1)} to {output}")
    finish([*registry.problems, *failures], debug)


def accuracy(
    scenes: Annotated[Path, typer.Argument(help="Scenes, as `nlgkit parse` writes them.")],
    boxes: Annotated[Path | None, typer.Option(help="The photos' true boxes.")] = None,
    refs: Annotated[
        list[Path] | None, typer.Option(help="People's descriptions. May be repeated.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    plugin: PluginOption = None,
    actions: Annotated[
        Path | None, typer.Option(help="Who does what to what. Rows marked `train` are left out.")
    ] = None,
) -> None:
    """Measure how true scenes are: their objects, counts, colours, stuff and verbs."""
    from nlgkit.eval.accuracy import FIGURES, VERB_FIGURES, measure, measure_verbs
    from nlgkit.eval.inputs.reading import read_peoples_texts
    from nlgkit.formats.boxes import read_actions, read_boxes
    from nlgkit.formats.ids import Keyed
    from nlgkit.formats.pairing import settle
    from nlgkit.formats.readings import together
    from nlgkit.inputs import load, reads_as_photos

    if not (boxes or refs or actions):
        raise UsageError(
            "give --boxes, --refs or --actions: there is nothing to judge the scenes by"
        )
    registry = Registry(plugin)
    if reads_as_photos(scenes, registry):
        raise InputError("holds photos; `nlgkit parse` makes their scenes", scenes)
    with together() as told:
        found = [scene for scene in load(scenes, registry).scenes if isinstance(scene, Scene)]
        files: list[Keyed[Any]] = [
            Keyed({s.id: s for s in found}, True, str(scenes), readings=(*told,))
        ]
        files += [read_boxes(boxes)] if boxes else []
        files += [read_peoples_texts(refs, registry)] if refs else []
        files = settle(files)
    figures = measure(found, files[1] if boxes else None, files[-1] if refs else None)
    if actions:
        marked = {id: own for id, (split, own) in read_actions(actions).items() if split != "train"}
        if marked.keys().isdisjoint(scene.id for scene in found):
            raise InputError(
                f"has no row, beside those marked train, for a photo of {scenes}", actions
            )
        figures |= measure_verbs(found, marked)
    if as_json:
        print(json.dumps({"photos": len(found)} | {k: v.percent for k, v in figures.items()}))
        return
    say(f"Judged {len(found):,} photos.")
    print(f"{'figure':<17} {'%':>5} {'cases':>6}")
    for name, figure in figures.items():
        percent = "-" if figure.percent is None else f"{figure.percent:.1f}"
        print(f"{name:<17} {percent:>5} {figure.cases:>6,}  {(FIGURES | VERB_FIGURES)[name]}")


_HEX = "[0-9a-f]"
# NLGKIT_CACHE may be any folder, even one with the user's own "photos" in it.
PARTS = {
    "photos": f"{_HEX * 16}/{_HEX * 2}/{_HEX * 62}.json",
    "networks": f"*-{_HEX * 16}.onnx",
    "corpora": f"*{_HEX * 16}*.spacy",
    "scores": f"{_HEX * 16}.sqlite",
    "llm": f"*/{_HEX * 16}*.json",
}


def cache(
    action: Annotated[Literal["show", "clear"], typer.Argument(metavar="[show|clear]")] = "show",
    everything: Annotated[
        bool, typer.Option("--all", help="Also networks, corpora, scores and LLM replies.")
    ] = False,
) -> None:
    """Show the cache, or clear its parsed photos. NLGKIT_CACHE moves it."""
    if action == "clear":
        for part in PARTS if everything else ["photos"]:
            _clear(part)
    print(f"Cache: {cache_dir()}")
    for part in PARTS:
        count, size = _measure(part)
        print(f"  {part:<9}{count:>10,}{size / 1e6:>12,.1f} MB")


def _measure(part: str) -> tuple[int, int]:
    """The number of entries, and their bytes."""
    count = size = 0
    for file in _files(part):
        with suppress(FileNotFoundError):  # another process cleared it
            size += file.stat().st_size
            count += 1
    return count, size


def _clear(part: str) -> None:
    top = cache_dir() / part
    for file in _files(part):
        file.unlink(missing_ok=True)
        with suppress(OSError):  # not empty yet
            for folder in file.relative_to(top).parents[:-1]:
                (top / folder).rmdir()


def _files(part: str) -> Iterator[Path]:
    return (cache_dir() / part).glob(PARTS[part])
