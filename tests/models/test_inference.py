"""Batches, the cache of answers, and Dask."""

import itertools
import sqlite3

import pytest
from distributed import LocalCluster

import nlgkit
from nlgkit import Settings
from nlgkit.eval.metrics.entailment import DEBERTA
from nlgkit.models import Pretrained, inference, nli

torch = pytest.importorskip("torch", reason="needs the extra neural: make neural")
pytestmark = pytest.mark.usefixtures("neural")

NAMES = ["Acme", "Globex", "Initech", "Hooli", "Umbrella", "Wonka"]
SCENES = "\n".join(f"<<{name}>,sponsored,<Team {n}>>" for n, name in enumerate(NAMES))
TEXTS = [f"Team {n} was {'not ' * (n % 2)}backed by {name}." for n, name in enumerate(NAMES)]


def scores(texts=TEXTS, progress=None, **settings):
    metrics = ["fact-recall", "fact-precision"]
    found = nlgkit.score(
        texts, scenes=SCENES, metrics=metrics, settings=Settings(**settings), progress=progress
    )
    assert not found.failures
    return [found.by_item(metric) for metric in metrics]


@pytest.fixture
def asked(monkeypatch):
    """Every pair that reaches the model."""
    pairs, answer = [], inference._answer

    def noted(model, work, options, batch):
        pairs.extend(batch)
        return answer(model, work, options, batch)

    monkeypatch.setattr(inference, "_answer", noted)
    return pairs


def test_nothing_is_asked_twice_and_a_new_system_costs_its_own_texts(asked):
    first = scores()
    assert len(asked) == len(set(asked)) > 0
    asked.clear()
    assert (scores(), asked) == (first, [])
    scores([*TEXTS[:-1], "Wonka adores Team 5."])
    assert asked
    assert all("adores" in " ".join(pair) for pair in asked)


def test_an_interrupted_run_resumes(asked, monkeypatch):
    monkeypatch.setattr(inference, "_BATCH_ON_CPU", 1)
    whole, every = scores(cache=False), len(asked)

    answered = itertools.count(1)

    def interrupt(stage, done, total):
        if stage == "Checking facts" and next(answered) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scores(progress=interrupt, jobs=1)
    asked.clear()
    assert scores() == whole
    assert len(asked) == every - 3


def test_without_the_cache_nothing_is_written(neural):
    scores(cache=False)
    assert not (neural / "scores").exists()


def test_a_damaged_cache_changes_no_score(neural, caplog):
    right = scores()
    [path] = (neural / "scores").iterdir()
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("UPDATE answers SET value = zeroblob(8)")
    database.close()
    assert scores() == right
    path.write_bytes(b"no database" * 100)
    assert scores() == right
    assert "Scores are not being cached" in caplog.text


def test_jobs_and_a_cluster_give_the_same_scores(asked):
    alone, threads = scores(cache=False, jobs=1), torch.get_num_threads()
    assert scores(cache=False, jobs=3) == alone
    assert torch.get_num_threads() == threads
    asked.clear()
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert scores(cache=False, scheduler=cluster.scheduler_address) == alone
    assert not asked


def test_batches_hold_every_input_once_within_their_room():
    sizes = {f"text{n}": 1 + n * 7 % 90 for n in range(200)} | {"huge": 999}
    batches = list(inference._batches(sizes, 512, 2))
    assert sorted(each for batch in batches for each in batch) == sorted(sizes)
    assert batches[0] == ["huge"]
    assert all(len(batch) * max(map(sizes.get, batch)) <= 512 for batch in batches[1:])


@pytest.mark.parametrize("words", [1, 20, 140, 600])
def test_the_shortcut_gives_what_transformers_gives(words):
    model = Pretrained(DEBERTA)
    network = model.load("AutoModelForSequenceClassification")
    pairs = [("A dog runs " + "far " * words, "An animal moves."), ("It rains.", "It is dry.")]
    inputs = model.load("AutoTokenizer")(
        *map(list, zip(*pairs, strict=True)), padding=True, truncation=True, return_tensors="pt"
    )
    with torch.inference_mode():
        expected = network(**inputs).logits.softmax(-1)[:, [1, 0]]
        assert torch.allclose(nli.probabilities(model, pairs, None), expected, atol=1e-4)
        assert nli._narrowed(network, 32) is not network
