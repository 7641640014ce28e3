"""What every plugin of a kind should pass. The built-in ones do."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from nlgkit.errors import Failure
from nlgkit.formats.readings import listening
from nlgkit.formats.text import PathLike
from nlgkit.formats.triples import parse_line
from nlgkit.plugin.base import Generator, Item, Metric, Planner, Reader
from nlgkit.plugin.claiming import offered, recognizes
from nlgkit.plugin.options import options_of
from nlgkit.plugin.realizer import Realizer
from nlgkit.plugin.registry import BUILT_IN, GeneratorLike, Registry
from nlgkit.scene import Entity, Relation, Scene

if TYPE_CHECKING:
    from nlgkit.eval.comparison import Score
    from nlgkit.frontend.base import FrontEnd

_ORDINARY = parse_line("<<brown,dog>,on,<green,grass>>; <<brown,dog>,near,<red,wooden,boat>>")
_REPEATED = parse_line("<<sheep>,near,<sheep#2>>; <<sheep#2>,by,<black,sheep#3>>", "2")


_FACTS = ("<<brown,dog>,on,<couch>>", "<<sheep>,near,<green,tree>>", "<<red,bus>,by,<road>>")
_RIGHT = (
    "A brown dog is on the couch.",
    "A sheep is near a green tree.",
    "A red bus is by a road.",
)
_PARTLY = ("A brown dog is on the bed.", "A sheep stands still.", "A red bus is near a cow.")
_WRONG = ("pizza with zebras",) * 3


class _Checked:
    def _registry(self) -> Registry:
        return Registry()


class GeneratorContract(_Checked):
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
        return self._registry().generator(type(self).generator)[1]

    def _says_something(self, scene: Scene) -> None:
        text = _text(self._start(), scene)
        _require(bool(text.strip()), "the text is empty, though the scene holds facts")


class PlannerContract(GeneratorContract):
    """Set `planner` to a spec, or a `Planner` class or instance. `template` words its plans."""

    planner: ClassVar[str | Planner | type[Planner]]

    def test_every_realizer_can_word_its_plans(self) -> None:
        registry = self._registry()
        for name, cls in registry.generators.items():
            if issubclass(cls, Realizer) and cls.default and registry.origins[cls] == BUILT_IN:
                text = _text(self._start(name), _ORDINARY)
                _require(bool(text.strip()), f"the text of {name} is empty")

    def _start(self, realizer: str = "template") -> Generator:
        registry = self._registry()
        cls: Any = registry.generators[realizer]
        return cls(planner=registry.planner(type(self).planner))  # type: ignore[no-any-return]


class MetricContract(_Checked):
    """Set `metric` to a spec, or a `Metric` class or instance."""

    metric: ClassVar[str | Metric | type[Metric]]

    def test_ordinary_texts_get_a_score_and_an_interval(self) -> None:
        score = self._score(_PARTLY, samples=50)
        _require(score.score is not None, f"there is no score: {score.reason}")
        _require(score.low is not None, "there is no interval")

    def test_right_texts_do_not_score_worse_than_wrong_ones(self) -> None:
        metric, right, wrong = self._start(), self._score(_RIGHT).score, self._score(_WRONG).score
        if metric.needs and right is not None and wrong is not None:
            said = f"the references themselves score {right:g}, and nonsense {wrong:g}"
            said += f", but higher_is_better is {metric.higher_is_better}"
            _require(right == wrong or (right > wrong) == metric.higher_is_better, said)

    def test_empty_texts(self) -> None:
        self._score(["", " ", _PARTLY[2]])
        self._score(["", "", ""])

    def test_odd_texts(self) -> None:
        self._score(["?! ... a\ndog", "猫 🐕 İ", "<b>=1+1 50% & $x_1$"])

    def test_the_same_score_twice(self) -> None:
        metric = self._start()
        first, _, again = (self._score(t, metric).score for t in (_PARTLY, _WRONG, _PARTLY))
        _require(_close(first, again), f"the same texts scored {first}, and then {again}")

    def test_the_order_of_the_items_does_not_matter(self) -> None:
        one, other = self._score(_PARTLY).score, self._score(_PARTLY, step=-1).score
        _require(_close(one, other), f"the items scored {one}, and backwards {other}")

    def test_its_options_are_in_its_signature(self) -> None:
        metric = self._start()
        if type(metric).settings is Metric.settings:
            lost = [name for name in options_of(type(metric)) if not hasattr(metric, name)]
            _require(not lost, f"{lost} are not; keep each as self.NAME, or define settings()")

    def _start(self) -> Metric:
        return self._registry().metric(type(self).metric)[1]

    def _score(
        self, texts: Sequence[str], metric: Metric | None = None, step: int = 1, samples: int = 0
    ) -> Score:
        """A metric may decline to score, but not fail."""
        from nlgkit.eval.comparison import SystemRow
        from nlgkit.eval.inputs.aligning import make_corpus
        from nlgkit.eval.scoring.evaluate import evaluate

        items = []
        for n, (facts, right) in enumerate(zip(_FACTS, _RIGHT, strict=True)):
            scene = replace(parse_line(facts, str(n)), image=str(_photos()[n % 2]))
            items.append(Item(str(n), (right,), scene, tuple(e.noun for e in scene.entities)))
        row = SystemRow("texts", "file", texts=texts[::step])
        metrics = {"metric": metric or self._start()}
        run = evaluate([row], make_corpus(items[::step]), metrics, samples=samples)
        for failure in run.failures:
            raise AssertionError(failure.message.partition(": ")[2])
        return run.rows[0].scores["metric"]


class ReaderContract(_Checked):
    """Set `reader` to a name or a `Reader` class, and `files` to some in its format."""

    reader: ClassVar[str | type[Reader]]
    files: ClassVar[Sequence[PathLike]] = ()

    def test_it_leaves_other_files_alone(self) -> None:
        """One that goes by its suffixes alone takes every such file, as it means to."""
        cls = self._class()
        others = (
            b"",
            b"\xff\xd8\xff\x00",
            b'{"id": 1, "entities": []}\n',
            b"<<cow>,near,<tree>>\n",
        )
        for content in others if cls.recognizes is not Reader.recognizes else ():
            with _holding(f"other{(*cls.suffixes, '')[0]}", content) as path:
                _require(not recognizes(cls, path), f"it claims a file that holds {content!r}")

    def test_it_claims_its_files(self) -> None:
        cls = self._class()
        for path in map(Path, self.files):
            _require(offered(cls, path), f"{path} has none of its suffixes")
            _require(recognizes(cls, path), f"it does not recognize {path}")

    def test_its_files_hold_items_with_ids_of_their_own(self) -> None:
        for path in map(Path, self.files):
            found = self._read(path)
            _require(any(found.values()), f"it finds nothing in {path}")
            for scene in found.get("read") or ():
                _require(isinstance(scene, Scene), f"read gave {type(scene).__name__}, not a Scene")
            ids = [scene.id for scene in found.get("read") or ()]
            _require(len(set(ids)) == len(ids), f"two scenes of {path} have one id")
            strays = [id for id in found.get("references") or () if ids and str(id) not in ids]
            _require(not strays, f"its references have ids that no scene has: {strays[:3]}")

    def test_the_same_items_twice(self) -> None:
        for path in map(Path, self.files):
            _require(
                self._read(path) == self._read(path), f"{path} gave other items the second time"
            )

    def test_its_files_as_windows_saves_them(self) -> None:
        for path in (path for path in map(Path, self.files) if path.is_file()):
            try:
                text = path.read_text(encoding="utf-8-sig")
            except UnicodeDecodeError:
                continue
            with _holding(path.name, text.replace("\n", "\r\n").encode("utf-8-sig")) as saved:
                same = recognizes(self._class(), saved) and self._read(saved) == self._read(path)
            advice = "nlgkit.formats.read_lines takes care of both"
            _require("\0" in text or same, f"a byte order mark and CRLF change {path}; {advice}")

    def _class(self) -> type[Reader]:
        given = type(self).reader
        return self._registry().readers[given] if isinstance(given, str) else given

    def _read(self, path: Path) -> dict[str, Any]:
        cls, found = self._class(), {}
        for method in ("read", "references", "outputs"):
            if getattr(cls, method) is not getattr(Reader, method):
                given = getattr(cls(), method)(path)
                found[method] = (
                    given if given is None or isinstance(given, Mapping) else list(given)
                )
        return found


class FrontEndContract(_Checked):
    """Set `front_end` to a spec, or a `FrontEnd` class."""

    front_end: ClassVar[str | type[FrontEnd]]

    def test_ordinary_photos(self) -> None:
        self._parse(_photos())

    def test_plain_tiny_and_narrow_pictures(self) -> None:
        from PIL import Image

        with tempfile.TemporaryDirectory() as folder:
            sizes = {"gray": (320, 240), "black": (16, 16), "white": (600, 20)}
            for colour, size in sizes.items():
                Image.new("RGB", size, colour).save(Path(folder, f"{colour}.png"))
            self._parse([Path(folder)])

    def test_the_same_scenes_from_several_threads(self) -> None:
        alone, together = self._parse(_photos()), self._parse(_photos()[::-1], jobs=2)
        _require(alone == together[::-1], "two photos at once gave other scenes than one at a time")

    def _parse(self, photos: Sequence[Path], jobs: int = 1) -> list[Scene]:
        from nlgkit.frontend import Settings
        from nlgkit.frontend.base import Chosen
        from nlgkit.frontend.runner import parse_photos

        given = type(self).front_end
        chosen = Chosen(
            self._registry().front_end(given) if isinstance(given, str) else given(), ""
        )
        with listening(lambda reading: None):
            found = list(parse_photos(photos, chosen, Settings(cache=False, jobs=jobs)))
        for failure in (each for each in found if isinstance(each, Failure)):
            raise AssertionError(failure.message)
        return [scene for scene in found if isinstance(scene, Scene)]


def _photos() -> list[Path]:
    """The two that come with scikit-learn."""
    return sorted(Path(str(files("sklearn") / "datasets" / "images")).glob("*.jpg"))


@contextmanager
def _holding(name: str, content: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        yield Path(folder, name)


def _close(one: float | None, other: float | None) -> bool:
    return (
        one == other
        if one is None or other is None
        else math.isclose(one, other, rel_tol=1e-4, abs_tol=1e-6)
    )


def _text(generator: Generator, scene: Scene) -> str:
    text = generator.generate(scene)
    _require(isinstance(text, str), f"generate returned {type(text).__name__}, not text")
    return text


def _require(condition: bool, message: str) -> None:
    if not condition:  # `assert` would vanish under python -O
        raise AssertionError(message)
