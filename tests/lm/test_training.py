import gzip
import math
from collections import Counter, defaultdict

import pytest

from nlgkit import InputError, OutputError, UsageError
from nlgkit.cli.app import main
from nlgkit.lm import load_model, train
from nlgkit.lm.arpa import parse_arpa
from nlgkit.lm.model import BackoffTables, tokenize
from nlgkit.lm.training import sentences


def slow_kneser_ney(lines, order):
    """The textbook recursion, on dictionaries."""
    raw = Counter()
    for line in lines:
        words = ("<s>", *line.split(), "</s>")
        for n in range(1, order + 1):
            raw.update(words[at : at + n] for at in range(len(words) - n + 1))
    before = Counter(gram[1:] for gram in raw)
    adjusted = {g: raw[g] if len(g) == order or g[0] == "<s>" else before[g] for g in raw}
    del adjusted["<s>",]
    following = defaultdict(dict)
    for gram, count in adjusted.items():
        following[gram[:-1]][gram[-1]] = count
    of_count = Counter((len(gram), count) for gram, count in adjusted.items())

    def discount(n, count):
        k = min(count, 3)
        y = of_count[n, 1] / (of_count[n, 1] + 2 * of_count[n, 2])
        return k and k - (k + 1) * y * of_count[n, k + 1] / of_count[n, k]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / (len(following[()]) + 1)
        counts, n = following[context], len(context) + 1
        spare = sum(discount(n, count) for count in counts.values())
        count = counts.get(word, 0)
        return (count - discount(n, count) + spare * lower) / sum(counts.values())

    return probability


def sums(path):
    """The total probability of the next word, after some contexts of every length."""
    sections = parse_arpa(path.read_text(), path)
    tables = BackoffTables(sections)
    words = [word for word in sections[0].grams if word != "<s>"]
    contexts = ["", *(gram for section in sections[:-1] for gram in section.grams[:30])]
    return [sum(10 ** tables.step(context, word)[0] for word in words) for context in contexts]


def test_every_probability_equals_the_textbook_recursion(corpus, tmp_path):
    path = tmp_path / "model.arpa"
    assert train([corpus], path, order=3).fallback_orders == ()
    probability = slow_kneser_ney(corpus.read_text().splitlines(), 3)
    for section in parse_arpa(path.read_text(), path):
        for gram, found in zip(section.grams, section.probabilities, strict=True):
            *context, word = gram.split()
            if word != "<s>":
                assert found == pytest.approx(math.log10(probability((*context,), word)), abs=1e-5)


def test_probabilities_sum_to_one_pruned_or_not(arpa):
    assert all(total == pytest.approx(1, abs=1e-4) for total in sums(arpa))


@pytest.mark.parametrize("text", ["the cow is near the tree\n" * 3, "cow"])
@pytest.mark.parametrize(("order", "min_count"), [(3, 1), (6, 1), (3, 9)])
def test_a_tiny_corpus_trains_with_fallback_discounts(tmp_path, text, order, min_count):
    (tmp_path / "tiny.txt").write_text(text)
    path = tmp_path / "tiny.arpa"
    done = train([tmp_path / "tiny.txt"], path, order=order, min_count=min_count)
    assert order in done.fallback_orders
    assert done.discounts[-1] == (0.5, 1.0, 1.5)
    assert all(total == pytest.approx(1, abs=1e-4) for total in sums(path))
    assert -20 < load_model(path).score("the cow") < 0


def test_the_command_states_the_fallback(tmp_path, capsys, monkeypatch):
    (tmp_path / "tiny.txt").write_text("the cow is near the tree\n" * 3)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        main(["train", "lm", "tiny.txt", "-o", "tiny.arpa"])
    assert not stop.value.code
    assert "discounts 0.50, 1.00, 1.50 (fallback" in capsys.readouterr().err


def test_pruning_drops_rare_words_and_ngrams(corpus, tmp_path):
    whole = train([corpus], tmp_path / "whole.arpa").ngrams
    pruned = train([corpus], tmp_path / "pruned.arpa", min_count=3).ngrams
    assert all(fewer < more for fewer, more in zip(pruned, whole, strict=True))


def test_a_corpus_saved_in_another_way_gives_the_same_model(tmp_path):
    (tmp_path / "clean.txt").write_text("the café's cow\na tree\n", encoding="utf-8")
    odd = "The cafe\u0301’s cow.\r\n\r\nA tree".encode("utf-16")
    (tmp_path / "odd.txt.gz").write_bytes(gzip.compress(odd))
    train([tmp_path / "clean.txt"], tmp_path / "clean.arpa")
    train([tmp_path / "odd.txt.gz"], tmp_path / "odd.arpa.gz")
    written = gzip.decompress((tmp_path / "odd.arpa.gz").read_bytes())
    assert written == (tmp_path / "clean.arpa").read_bytes()


def test_bad_calls_are_refused(corpus, tmp_path):
    (tmp_path / "blank.txt").write_text("\n ... \n")
    with pytest.raises(InputError, match=r"blank\.txt: there are no words"):
        train([corpus, tmp_path / "blank.txt"], tmp_path / "out.arpa")
    with pytest.raises(UsageError, match="from 2 to 6, not 7"):
        train([corpus], tmp_path / "out.arpa", order=7)
    with pytest.raises(OutputError, match="also an input"):
        train([corpus], corpus)
    assert not (tmp_path / "out.arpa").exists()


def test_tokens_and_sentences():
    assert tokenize("A dog’s close-up, 1,200.5 m <s>") == [
        *("a", "dog", "'s", "close-up", "1,200.5", "m", "s")
    ]
    assert list(sentences("J. Smith left. He is back.")) == [
        ["j", "smith", "left"],
        ["he", "is", "back"],
    ]
