"""One contract, which every metric's tests inherit."""

import math

import pytest
from PIL import Image
from skimage import data

import nlgkit
from nlgkit.plugin.registry import Registry

RIGHT = [
    "A brown dog is on the couch.",
    "Two sheep stand near a green tree.",
    "A red bus is by the road.",
]
PARTLY = ["A brown dog is on the bed.", "Two sheep stand still.", "A red bus is near a cow."]
DISJOINT = ["pizzq pizza"] * 3
SCENES = "<<brown,dog>,on,<couch>>\n<<sheep>,near,<green,tree>>\n<<red,bus>,by,<road>>"
BOXES = [["dog", "couch"], ["sheep"], ["bus"]]


class Contract:
    name: str
    options, repeats = "", 400
    right, partly, scenes = RIGHT, PARTLY, SCENES
    #: The scores of texts equal to their references, of texts with no word of them, and of none.
    identical = pytest.approx(100)
    disjoint = 0
    empty = 0

    @property
    def spec(self):
        return f"{self.name}={self.name}{self.options}"

    def scores(self, texts, references=None, **options):
        scores = nlgkit.score(
            texts,
            references or self.right,
            metrics=self.spec,
            scenes=self.scenes,
            boxes=BOXES,
            **options,
        )
        assert not scores.failures
        return scores

    def score(self, texts, references=None):
        return self.scores(texts, references)[self.name].score

    def test_identical(self):
        assert self.score(self.right) == self.identical

    def test_disjoint(self):
        assert self.score(DISJOINT) == self.disjoint

    def test_empty(self):
        assert self.score(["", " ", "\n"]) == self.empty

    def test_ordinary_lies_between(self):
        low, high = sorted([self.score(self.right), self.score(DISJOINT)])
        assert low < self.score(self.partly) < high

    def test_direction_is_declared(self):
        higher = self.score(self.right) > self.score(DISJOINT)
        assert Registry().metrics[self.name].higher_is_better == higher

    def test_order_of_items_does_not_matter(self):
        backwards = {"3": self.partly[2], "2": self.partly[1], "1": self.partly[0]}
        references = dict(enumerate(self.right, 1))
        scores = nlgkit.score(
            backwards,
            references,
            metrics=self.spec,
            scenes=self.scenes,
            boxes=dict(enumerate(BOXES, 1)),
        )
        assert scores[self.name].score == pytest.approx(self.score(self.partly))

    def test_blank_reference_is_none(self):
        assert self.score(self.partly, [["", text, " "] for text in self.right]) == self.score(
            self.partly
        )

    @pytest.mark.parametrize("line_break", ["\n", "\r", "\r\n", "\u2028"])
    def test_line_break_keeps_items_aligned(self, line_break):
        broken = [self.partly[0].replace(" ", line_break, 1), *self.partly[1:]]
        assert self.score(broken) == pytest.approx(self.score(self.partly))

    def test_odd_texts_get_a_number(self):
        odd = ["?! ... a dog", "猫 🐕 \x00 \ud800 İ", "<script>=1+1 50% & $x_1$"]
        assert math.isfinite(self.score(odd))
        assert math.isfinite(self.score(self.partly, ["...", *odd[1:]]))

    def test_very_long_text(self):
        long = " ".join(self.partly) * self.repeats
        assert math.isfinite(
            self.score(
                [long, *self.partly[1:]], [" ".join(self.right) * self.repeats, *self.right[1:]]
            )
        )

    def test_same_outputs_twice_give_p_1(self):
        scores = self.scores(self.partly, baseline=self.partly, samples=50)
        test, own = scores.test(self.name), scores[self.name]
        assert (test.p, test.p_corrected, test.difference) == (1, 1, 0)
        assert own.low <= own.score <= own.high

    def test_signature(self):
        signature = self.scores(self.partly)[self.name].signature
        assert signature.startswith(f"{self.name}|")
        assert signature.endswith(f"|nlgkit:{nlgkit.__version__}")

    @pytest.mark.parametrize("tokenize", ["caption", "13a"])
    def test_lowercase_hides_case_and_says_so(self, tokenize):
        loud = [text.upper() for text in self.partly]
        usual, lowered, quiet = (
            self.scores(texts, tokenize=tokenize, lowercase=lowercase)[self.name]
            for texts, lowercase in ((loud, False), (loud, True), (self.partly, True))
        )
        assert lowered == quiet
        assert usual.score == lowered.score or usual.signature != lowered.signature

    @pytest.mark.parametrize("setting", [{"tokenize": "13a"}, {"synonyms": [["bed", "couch"]]}])
    def test_a_setting_that_changes_the_score_changes_the_signature(self, setting):
        usual, other = (
            self.scores(self.partly)[self.name],
            self.scores(self.partly, **setting)[self.name],
        )
        assert usual.score == other.score or usual.signature != other.signature

    def test_says_what_it_lacks(self):
        for need in Registry().metrics[self.name].needs:
            given = {"references": self.right, "scenes": self.scenes, "boxes": BOXES}
            del given[need]
            score = nlgkit.score(self.partly, metrics=self.spec, **given)[self.name]
            assert score.score is None
            assert need in score.reason


class TestBleu1(Contract):
    name = "bleu-1"


class TestBleu2(Contract):
    name = "bleu-2"


class TestBleu3(Contract):
    name = "bleu-3"


class TestBleu4(Contract):
    name = "bleu-4"


class TestBleu1Syn(Contract):
    name = "bleu-1-syn"


class TestBleu2Syn(Contract):
    name = "bleu-2-syn"


class TestBleu3Syn(Contract):
    name = "bleu-3-syn"


class TestBleu4Syn(Contract):
    name = "bleu-4-syn"


class TestChrf(Contract):
    name = "chrf++"
    disjoint = pytest.approx(0, abs=2)  # the texts share a letter


class TestMeteor(Contract):
    name = "meteor"
    identical = pytest.approx(100, abs=0.2)  # even one chunk costs a little


class TestRouge(Contract):
    name = "rouge-l"


class TestCider(Contract):
    name = "cider"
    identical = pytest.approx(1000)


class TestSemantic(Contract):
    name = "semantic"
    disjoint = pytest.approx(0, abs=15)


class TestCoverage(Contract):
    name = "coverage"


class TestHallucination(Contract):
    name = "hallucination"
    identical, disjoint = 0, 100


class TestChairS(Contract):
    name = "chair-s"
    identical, disjoint = 0, 100


class TestChairI(Contract):
    name = "chair-i"
    identical, disjoint, empty = 0, 100, None


class TestTer(Contract):
    name = "ter"
    identical, disjoint, empty = 0, 100, 100

    def test_very_long_text(self):
        score = self.scores(["word " * 1001, *PARTLY[1:]])[self.name]
        assert (score.score, score.reason) == (None, "item 1 has a text of over 1,000 words")


class TestNist(Contract):
    name = "nist"
    identical = pytest.approx(4.4, abs=0.2)  # the references' information, in bits a word


class TestParent(Contract):
    name = "parent"
    identical = pytest.approx(95, abs=5)  # "sheep" and "green tree" are all that is wanted


class Variety:
    """It compares the texts with each other, so no text is right or wrong."""

    empty = None
    test_says_what_it_lacks = None

    def test_ordinary_lies_between(self):
        assert self.score(DISJOINT) < self.score([PARTLY[0], *PARTLY[:2]]) < self.score(RIGHT)


class TestDistinct1(Variety, Contract):
    name = "distinct-1"
    identical, disjoint = pytest.approx(100 * 17 / 21), pytest.approx(100 * 2 / 6)


class TestDistinct2(Variety, Contract):
    name = "distinct-2"
    disjoint = pytest.approx(100 / 3)


@pytest.mark.usefixtures("neural")
class TestBertScore(Contract):
    name, options = "bertscore", ":model=distilbert/distilbert-base-uncased"
    disjoint = pytest.approx(60, abs=10)  # it is not rescaled


@pytest.mark.usefixtures("neural")
class TestFactRecall(Contract):
    name = "fact-recall"


@pytest.mark.usefixtures("neural")
class TestFactPrecision(Contract):
    name = "fact-precision"
    right = ("A brown dog is on the couch.", "A sheep is near a green tree.", RIGHT[2])
    partly = (*right[:2], PARTLY[2])
    disjoint = pytest.approx(0, abs=15)


class OfPhotos:
    repeats = 10  # several times what the model reads
    right = ("A tabby cat with green eyes.", "A cup of coffee on a saucer.", "A rocket at night.")
    partly = ("A small animal with fur.", "A cup of tea on a desk.", "A tall tower at night.")

    @pytest.fixture(autouse=True)
    def _photos(self, neural, tmp_path):
        self.scenes = []
        for n, pixels in enumerate((data.chelsea(), data.coffee(), data.rocket()), 1):
            Image.fromarray(pixels).save(path := tmp_path / f"{n}.jpg")
            self.scenes.append(nlgkit.Scene(str(n), image=str(path)))


class TestPhotoMatch(OfPhotos, Contract):
    name = "photo-match"
    identical, disjoint = pytest.approx(12, abs=4), pytest.approx(-2, abs=5)


class TestPhotoMatchRef(OfPhotos, Contract):
    name = "photo-match-ref"
    identical, disjoint = pytest.approx(66, abs=6), pytest.approx(0, abs=10)


def test_every_built_in_metric_is_under_contract():
    own = {n for n, cls in Registry().metrics.items() if cls.__module__.startswith("nlgkit.")}
    assert own == {tests.name for tests in Contract.__subclasses__()}
