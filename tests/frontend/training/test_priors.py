from collections import Counter

import pytest

from nlgkit.errors import InputError
from nlgkit.frontend.crf.priors import Counts, Mix, load_tables
from nlgkit.frontend.training.priors import choose_mix, count_parse, count_strings, read_count_table


def parsed(text):
    """Counts a parse written as word/POS/dependency/head[/lemma], so that no model is needed."""
    spacy = pytest.importorskip("spacy")
    rows = [token.split("/") for token in text.split()]
    doc = spacy.tokens.Doc(
        spacy.vocab.Vocab(lex_attr_getters={spacy.attrs.LOWER: str.lower}),
        words=[row[0] for row in rows],
        pos=[row[1] for row in rows],
        deps=[row[2] for row in rows],
        heads=[int(row[3]) for row in rows],
        lemmas=[row[4] if len(row) > 4 else row[0] for row in rows],
    )
    counts = Counts()
    count_parse(doc, counts, Counter())
    return counts


@pytest.mark.parametrize(
    ("parse", "relation"),
    [
        ("puppy/NOUN/ROOT/0 on/ADP/prep/0 sofa/NOUN/pobj/1", "dog on couch"),
        ("man/NOUN/ROOT/0 sitting/VERB/acl/0 on/ADP/prep/1 horse/NOUN/pobj/2", "person on horse"),
        ("men/NOUN/nsubj/1 ride/VERB/ROOT/1 ponies/NOUN/dobj/1", "person on horse"),
        (
            "horse/NOUN/nsubjpass/2 is/AUX/auxpass/2 ridden/VERB/ROOT/2/ride by/ADP/agent/2 "
            "girl/NOUN/pobj/3",
            "person on horse",
        ),
        (
            "boy/NOUN/nsubj/1 flies/VERB/ROOT/1 kite/NOUN/dobj/1 in/ADP/prep/1 sky/NOUN/pobj/3",
            "kite in sky",
        ),
        (
            "kite/NOUN/nsubjpass/2 is/AUX/auxpass/2 flown/VERB/ROOT/2 "
            "in/ADP/prep/2 sky/NOUN/pobj/3",
            "kite in sky",
        ),
        (
            "herd/NOUN/nsubj/3 of/ADP/prep/0 cows/NOUN/pobj/1 stands/VERB/ROOT/3 "
            "next/ADV/advmod/3 to/ADP/prep/4 trees/NOUN/pobj/5",
            "cow near tree",
        ),
        (
            "cat/NOUN/ROOT/0 in/ADP/prep/0 front/NOUN/pobj/1 of/ADP/prep/2 bus/NOUN/pobj/3",
            "cat near bus",
        ),
    ],
)
def test_parsed_relations(parse, relation):
    assert parsed(parse).relations == {tuple(relation.split()): 1}


def test_parsed_modifiers_merge_synonyms_and_keep_pairs_of_colours():
    counts = parsed("grey/ADJ/amod/3 and/CCONJ/cc/0 white/ADJ/conj/0 kitten/NOUN/ROOT/3")
    assert set(counts.modifiers) == {("cat", "gray"), ("cat", "white"), ("cat", "gray and white")}


@pytest.mark.parametrize(
    ("text", "modifiers", "relations"),
    [
        ("A brown dog on the sofa.", [("dog", "brown")], [("dog", "on", "couch")]),
        ("a brown hot dog next to a pizza", [("hot dog", "brown")], [("hot dog", "near", "pizza")]),
        ("It was brown. Dogs, on sofas", [], []),
        ("a dog lying on the sofa", [], []),
    ],
)
def test_exact_strings(text, modifiers, relations):
    counts = Counts()
    count_strings(text, counts)
    assert (list(counts.modifiers), list(counts.relations)) == (modifiers, relations)


def test_a_users_count_table(tmp_path):
    path = tmp_path / "hits.tsv"
    path.write_text("string\thits\nbrown dog\t1200\n\ncat on couch,7\n")
    assert read_count_table(path) == Counts({("dog", "brown"): 1200}, {("cat", "on", "couch"): 7})


@pytest.mark.parametrize("row", ["cat on couch\tmany", "cat on couch\t1,200", "cat on couch\t-4"])
def test_a_count_that_is_no_whole_number_is_refused(tmp_path, row):
    path = tmp_path / "hits.tsv"
    path.write_text(f"brown dog\t1200\n{row}\n")
    with pytest.raises(InputError, match="line 2"):
        read_count_table(path)


def test_the_mix_favours_the_counts_that_predict_held_out_text():
    def counts(colour, preposition):
        return Counts(Counter({("dog", colour): 50}), Counter({("dog", preposition, "bed"): 50}))

    parses, strings = counts("brown", "under"), counts("pink", "on")
    assert choose_mix(parses, strings, counts("brown", "on")) == Mix(1.0, 0.0)
    assert choose_mix(parses, strings, Counts()) == Mix(0.5, 0.5)


def test_train_priors_on_ones_own_corpus(cli, tmp_path, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    monkeypatch.setenv("NLGKIT_CACHE", str(tmp_path / "cache"))
    corpus, output = tmp_path / "corpus.txt", tmp_path / "priors.json"
    corpus.write_text("A man is riding on a big brown horse.\n\nA small dog sleeps on a sofa.\n")
    for _ in ("parsed afresh", "from the cache"):
        result = cli("train", "priors", corpus, "-o", output)
        assert (result.status, result.out) == (0, "dog: small 1\nhorse: big 1, brown 1\n")
        found = load_tables(output).parsed.relations
        assert set(found) == {("person", "on", "horse"), ("dog", "on", "couch")}
