"""`nlgkit train phrases`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import PluginOption, progress, say
from nlgkit.errors import InputError, UsageError
from nlgkit.scene import Scene


def command(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="TRIPLES...", help="WebNLG XML files or folders, or other triples."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The phrases file, in TOML.")],
    refs: Annotated[
        list[Path] | None,
        typer.Option(help="Texts for the triples, where they carry none. May be repeated."),
    ] = None,
    plugin: PluginOption = None,
) -> None:
    """Learn how predicates are worded, for template, simplenlg and compose."""
    from nlgkit.facts import save_phrases
    from nlgkit.facts.learning import learn_phrases
    from nlgkit.formats.files import refuse_overwrite
    from nlgkit.formats.webnlg import xml_files

    if refs and len(data) > 1:
        raise UsageError("--refs goes with one file of triples, so that its ids are clear")
    within = [file for path in data if path.is_dir() for file in xml_files(path)]
    refuse_overwrite(output, [*data, *within, *(refs or ()), *(plugin or ())])
    pairs = [pair for path in data for pair in _pairs(path, refs or [], plugin or [])]
    with progress() as report:
        phrases = learn_phrases(pairs, progress=report)
    save_phrases(phrases, output)
    unworded = sum(not usage.lists for usage in phrases.usages.values())
    say(f"Items: {len(pairs):,}; texts: {sum(len(texts) for _, texts in pairs):,}.")
    say(f"Predicates with learnt wordings: {len(phrases.usages) - unworded:,}.")
    if unworded:
        say(f"Predicates left to the rules, since no text gave a safe wording: {unworded:,}.")
    say(f"Wrote {output}. Use it with -g compose:phrases={output}")


def _pairs(
    path: Path, refs: list[Path], plugins: list[Path]
) -> Iterator[tuple[Scene, tuple[str, ...]]]:
    from nlgkit import inputs
    from nlgkit.formats.ids import align, some
    from nlgkit.formats.texts import read_references
    from nlgkit.plugin.registry import Registry

    source = inputs.load(path, Registry(plugins=plugins))
    references = read_references(*refs) if refs else source.references
    if references is None:
        raise InputError("holds no texts to learn from; give them with --refs", path)
    scenes = [scene for scene in source.scenes if isinstance(scene, Scene)]
    texts = align((scene.id for scene in scenes), references)
    if missing := [scene.id for scene in scenes if not texts.get(scene.id)]:
        say(f"{path}: these items have no text, and are left out: {some(missing)}")
    return ((scene, texts[scene.id]) for scene in scenes if texts.get(scene.id))
