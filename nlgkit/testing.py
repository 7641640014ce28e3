"""The contract that every generator should pass, for `nlgkit plugins check` and for pytest.

A test class inherits it::

    class TestMine(GeneratorContract):
        generator = "mine"
"""

from __future__ import annotations

from dataclasses import replace
from typing import ClassVar

from nlgkit.formats.triples import parse_line
from nlgkit.plugin.base import Generator
from nlgkit.plugin.registry import GeneratorLike, Registry
from nlgkit.scene import Entity, Relation, Scene

__all__ = ["GeneratorContract"]

_ORDINARY = parse_line("<<brown,dog>,on,<green,grass>>; <<brown,dog>,near,<red,wooden,boat>>")
_REPEATED = parse_line("<<sheep>,near,<sheep#2>>; <<sheep#2>,by,<black,sheep#3>>", "2")


class GeneratorContract:
    """Set `generator` to a spec, a `Generator` class or instance, or a function."""

    generator: ClassVar[GeneratorLike]

    def test_an_ordinary_scene(self) -> None:
        self._says_something(_ORDINARY)

    def test_an_empty_scene(self) -> None:
        _text(self._start(), Scene("empty"))

    def test_a_scene_without_relations(self) -> None:
        self._says_something(parse_line("<cow>"))

    def test_repeated_nouns(self) -> None:
        self._says_something(_REPEATED)

    def test_unknown_words(self) -> None:
        self._says_something(parse_line("<<glimmering,quokka>,athwart,<zorbule>>; <собака>"))

    def test_names_and_values(self) -> None:
        line = "<<Ada Lovelace>,birthPlace,<London>>; <<Ada Lovelace>,birthDate,<1815-12-10>>"
        self._says_something(parse_line(line))

    def test_an_entity_related_to_itself(self) -> None:
        self._says_something(parse_line("<<cat>,near,<cat>>"))

    def test_a_crowd(self) -> None:
        people = [Entity(f"e{n}", "person", box=(10 * n, 0, 10 * n + 20, 60)) for n in range(40)]
        pairs = [Relation(f"e{n}", "near", f"e{n + 1}") for n in range(39)]
        self._says_something(Scene("crowd", tuple(people), tuple(pairs), size=(420, 60)))

    def test_the_same_text_twice(self) -> None:
        generator = self._start()
        first = _text(generator, _ORDINARY)
        _text(generator, _REPEATED)
        again = [_text(generator, replace(_ORDINARY)) for _ in range(5)]
        for text in (*again, _text(self._start(), _ORDINARY)):
            _require(text == first, f"the same scene gave {first!r}, and then {text!r}")

    def test_a_batch_equals_one_at_a_time(self) -> None:
        generator, scenes = self._start(), [_ORDINARY, _REPEATED]
        alone = [_text(generator, scene) for scene in scenes]
        together = list(generator.generate_batch(scenes))
        _require(together == alone, f"a batch gave {together!r}; one at a time gave {alone!r}")

    def _start(self) -> Generator:
        # Read from the class, since a plain function would come back as a bound method.
        return Registry().generator(type(self).generator)[1]

    def _says_something(self, scene: Scene) -> None:
        text = _text(self._start(), scene)
        _require(bool(text.strip()), "the text is empty, though the scene holds facts")


def _text(generator: Generator, scene: Scene) -> str:
    text = generator.generate(scene)
    _require(isinstance(text, str), f"generate returned {type(text).__name__}, not text")
    return text


def _require(condition: bool, message: str) -> None:
    if not condition:  # `assert` would vanish under python -O
        raise AssertionError(message)
