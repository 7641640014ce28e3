"""Our fast metrics against the tools whose results they promise."""

import json
import math
import shutil
import subprocess
import sys
from collections import Counter
from itertools import zip_longest
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge, my_lcs
from sacrebleu.metrics import BLEU, CHRF, TER

import nlgkit
from nlgkit.eval.metrics import bertscore, cider, ngrams, rouge
from nlgkit.formats.texts import read_references

PLAIN = ["a", "dog", "cat", "on", "sofa"]
MARKED = [*PLAIN, "Dog", "dog.", "(hi)", ",", "3.5", "it's", "é", "&amp;", "“so”"]


def sets(words, least=1):
    def texts(shortest):
        return st.lists(st.sampled_from(words), min_size=shortest, max_size=9).map(" ".join)

    item = st.tuples(texts(0), st.lists(texts(1), min_size=1, max_size=4))
    return st.lists(item, min_size=least, max_size=6).map(
        lambda rows: list(zip(*rows, strict=True))
    )


def streams(references):
    return [list(stream) for stream in zip_longest(*references)]


@given(sets(MARKED), st.sampled_from([3, ngrams.BATCH]), st.booleans())
def test_bleu_and_chrf_equal_sacrebleu(data, batch, lowercase):
    texts, references = data
    oracles = {f"bleu-{n}": BLEU(max_ngram_order=n, lowercase=lowercase) for n in (1, 2, 3, 4)}
    oracles["chrf++"] = CHRF(word_order=2, lowercase=lowercase)
    with mock.patch.object(ngrams, "BATCH", batch):
        ours = nlgkit.score(
            texts, references, metrics=list(oracles), tokenize="13a", lowercase=lowercase
        )
    for name, oracle in oracles.items():
        expected = oracle.corpus_score(texts, streams(references)).score
        assert ours[name].score == pytest.approx(expected, abs=1e-9)


@given(sets(PLAIN, least=2), st.sampled_from([3, ngrams.BATCH]))
def test_rouge_and_cider_equal_pycocoevalcap_item_by_item(data, batch):
    texts, references = data
    with mock.patch.object(cider, "BATCH", batch):
        ours = nlgkit.score(texts, references, metrics=["rouge-l", "cider"])
    for name, oracle in (("rouge-l", Rouge()), ("cider", Cider())):
        _, each = oracle.compute_score(
            dict(enumerate(references)), {n: [t] for n, t in enumerate(texts)}
        )
        # Where ours is undefined, theirs is a misleading 0.
        found = [score or 0 for score in ours.by_item(name).values()]
        assert found == pytest.approx(list(100 * each), abs=1e-9)


@given(st.text("abc", max_size=40), st.lists(st.text("abcd", max_size=40)), st.integers(1, 50))
def test_subsequences_equal_the_plain_table_for_any_block(words, others, block):
    with mock.patch.object(rouge, "BLOCK", block):
        assert rouge.common_subsequences(words, others) == [my_lcs(words, o) for o in others]


@given(sets(["a", "dog", "dogs", "running", "runs", "The", "the"]))
def test_meteor_equals_nltk_where_no_word_has_a_synonym(data):
    from nltk.translate.meteor_score import meteor_score

    texts, references = data
    nothing = mock.Mock(synsets=lambda word: [])
    expected = [
        100 * meteor_score([other.split() for other in others], text.split(), wordnet=nothing)
        for text, others in zip(texts, references, strict=True)
    ]
    ours = nlgkit.score(texts, references, metrics="meteor").by_item("meteor")
    assert list(ours.values()) == pytest.approx(expected)


@given(sets(MARKED), st.booleans(), st.booleans(), st.booleans())
def test_ter_equals_sacrebleu(data, normalized, no_punct, cased):
    texts, references = data
    spec = f"t=ter:normalized={normalized},no_punct={no_punct},case_sensitive={cased}"
    oracle = TER(normalized, no_punct, case_sensitive=cased)
    expected = oracle.corpus_score(texts, streams(references)).score
    assert nlgkit.score(texts, references, metrics=spec)["t"].score == pytest.approx(expected)


@given(sets(MARKED))
def test_an_items_bleu_is_sacrebleus_sentence_bleu(data):
    texts, references = data
    ours = nlgkit.score(texts, references, metrics="bleu-4", tokenize="13a").by_item("bleu-4")
    oracle = BLEU(effective_order=True)
    expected = [oracle.sentence_score(*item).score for item in zip(texts, references, strict=True)]
    assert list(ours.values()) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["bleu-4", "bleu-4-syn"])
def test_a_perfect_short_text_has_a_perfect_bleu(metric):
    scores = nlgkit.score(["a brown dog"], ["a brown dog"], metrics=metric)
    assert scores.by_item(metric) == {"1": pytest.approx(100)}
    assert "|eff:items|" in scores[metric].signature


@given(sets(PLAIN))
def test_nist_equals_nltk_in_its_variant(data):
    from nltk.translate.nist_score import corpus_nist

    texts, references = data
    texts = [f"{texts[0]} a dog on a sofa", *texts[1:]]  # nltk divides by the number of 5-grams
    expected = corpus_nist(
        [[r.split() for r in own] for own in references], [*map(str.split, texts)]
    )
    ours = nlgkit.score(texts, references, metrics="n=nist:variant=nltk")["n"].score
    assert ours == pytest.approx(expected)


def test_nist_gives_the_e2e_challenges_scores(shared, tmp_path):
    for name in ("e2e-dataset", "outputs-2017"):
        shutil.unpack_archive(shared / f"data/e2e/{name}.tar.gz", tmp_path, filter="data")
    references = next(tmp_path.rglob("testset_w_refs.csv"))
    for system, published in {"tgen": 8.6094, "slug": 8.6130}.items():
        outputs = next(tmp_path.rglob(f"{system}.tsv"))
        ours = nlgkit.score(outputs, references, metrics="nist", lowercase=True)["nist"].score
        assert ours == pytest.approx(published, abs=5e-5)


def plain_parent(text, reference, table):
    """The paper's equations, one by one."""
    values = {word for record in table for word in record}
    precisions, recalls = [], []
    for n in range(1, 5):
        own, theirs = (
            Counter(zip(*(w[k:] for k in range(n)), strict=False)) for w in (text, reference)
        )
        entailed = {g: sum(word in values for word in g) / n for g in own | theirs}
        credit = 0
        for gram, count in own.items():
            in_reference = min(1, theirs[gram] / count)
            credit += count * (in_reference + (1 - in_reference) * entailed[gram])
        precisions.append(credit / own.total() if own else 0)
        wanted = sum(count * entailed[g] for g, count in theirs.items())
        found = sum(min(count, own[g]) * entailed[g] for g, count in theirs.items())
        recalls.append(found / wanted if wanted else 1)
    precision, recall = (
        math.prod([each[0], *(x or 1e-5 for x in each[1:])]) ** 0.25
        for each in (precisions, recalls)
    )
    of_table = sum(my_lcs(record, text) / len(record) for record in table) / len(table)
    recall = math.sqrt((recall or 1e-5) * (of_table or 1e-5))
    return 2 * precision * recall / (precision + recall + 1e-8)


@given(sets(PLAIN))
def test_parent_follows_the_papers_equations(data):
    texts, references = data
    scenes = "<<brown,dog>,on,<sofa>>; <<cat>,near,<sofa>>\n" * len(texts)
    table = [["brown", "dog", "sofa"], ["cat", "sofa"]]
    expected = [
        100 * max(plain_parent(text.split(), other.split(), table) for other in others)
        for text, others in zip(texts, references, strict=True)
    ]
    ours = nlgkit.score(texts, references, scenes=scenes, metrics="parent").by_item("parent")
    assert list(ours.values()) == pytest.approx(expected)


@pytest.mark.parametrize("model", ["distilbert/distilbert-base-uncased", "FacebookAI/roberta-base"])
def test_bertscore_equals_its_authors_package(neural, model):
    package = pytest.importorskip("bert_score", reason="needs the package bert-score")
    texts = [
        "A dog is sleeping on a sofa.",
        "Two bikes, near Café Über!",
        "Dogs bark.",
        "no " * 600,
    ]
    references = [["A dog sleeps.", "Cats."], ["Two bicycles by a tree."], ["Dogs bark."], ["No."]]
    layer = bertscore.LAYERS[model.partition("/")[2]]
    scorer = package.BERTScorer(model_type=model, num_layers=layer)
    # It asks for a space before RoBERTa's first word, which today's tokenizers take only so.
    if "roberta" in model:
        scorer._tokenizer = type(scorer._tokenizer).from_pretrained(model, add_prefix_space=True)
    parts = ("precision", "recall", "f")
    ours = nlgkit.score(
        texts, references, metrics=[f"{p}=bertscore:model={model},part={p}" for p in parts]
    )
    for part, expected in zip(parts, scorer.score(texts, references), strict=True):
        assert list(ours.by_item(part).values()) == pytest.approx(
            (100 * expected).tolist(), abs=1e-3
        )


def test_meteor_finds_the_synonyms_that_stemming_hides():
    def meteor(text):
        return nlgkit.score([text], ["the red bicycle"], metrics="meteor")["meteor"].score

    assert meteor("the red bikes") == meteor("the red bicycle") > meteor("the red bus")


def test_only_meteor_loads_nltk_and_no_metric_a_vision_library():
    program = """
import sys, nlgkit
assert nlgkit.score(["a dog"], ["a dog"], metrics=["bleu-4-syn", "chrf++", "rouge-l"])
assert not {"sklearn", "scipy", "nltk"} & sys.modules.keys()
assert nlgkit.score(["a dog"], ["a dog"])["meteor"].score
assert not {"cv2", "onnxruntime"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


PUBLISHED = {
    **{"bleu-1": 57.940, "bleu-2": 40.439, "bleu-3": 27.854, "bleu-4": 19.083},
    **{"rouge-l": 39.625, "cider": 59.979},
}


# The references are tokenised already, and a second pass takes the full stop off one "bat.".
@pytest.mark.parametrize(("tokenize", "margin"), [("none", 0.0005), ("caption", 0.011)])
def test_coco_caption_demo_gives_the_published_scores(shared, tokenize, margin):
    folder = shared / "data/coco-caption-demo"
    scores = nlgkit.score(
        folder / "results.json", folder / "references.json", metrics=PUBLISHED, tokenize=tokenize
    )
    assert {name: s.score for name, s in scores.items()} == pytest.approx(PUBLISHED, abs=margin)


def test_the_2011_system(shared, cli):
    folder = shared / "data/pascal/test"
    chosen = ["-m", "bleu-1", "-m", "rouge-l", "-m", "cider"]
    references = folder / "references.jsonl"
    result = cli("score", folder / "babytalk-2011.jsonl", "--refs", references, *chosen, "--json")
    scores = [round(record["score"], 2) for record in json.loads(result.out).values()]
    assert scores == [15.75, 17.12, 5.94]
    assert "243 of 500" in result.err


def test_chrf_equals_sacrebleu_on_real_captions(shared):
    groups = list(read_references(shared / "data/coco/references.jsonl").values.values())[:100]
    texts, references = [group[0] for group in groups], [group[1:] for group in groups]
    expected = CHRF(word_order=2).corpus_score(texts, streams(references)).score
    ours = nlgkit.score(texts, references, metrics="chrf++")["chrf++"].score
    assert ours == pytest.approx(expected, abs=1e-9)


# By pycocoevalcap 1.2 with its Java tokenizer: each first caption against the photo's others.
@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("coco", [65.106, 45.748, 31.221, 20.909, 48.279, 96.395]),
        ("pascal/train", [65.361, 46.191, 32.51, 23.149, 50.897, 101.714]),
    ],
)
def test_raw_captions_score_as_with_the_java_tokenizer(shared, folder, expected):
    groups = read_references(shared / "data" / folder / "references.jsonl").values
    texts, references = zip(*((group[0], group[1:]) for group in groups.values()), strict=True)
    ours = nlgkit.score(texts, references, metrics=PUBLISHED).values()
    assert [s.score for s in ours] == pytest.approx(expected, abs=0.04)
