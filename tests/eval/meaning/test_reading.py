"""Sentences, clauses and roles, which need no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit.eval.meaning.clauses import claims, sentence_spans
from nlgkit.eval.meaning.passage import Passage
from nlgkit.eval.meaning.roles import reversals
from nlgkit.formats.building import scene_of, triple_fact
from nlgkit.formats.triples import parse_line


def passage(text, *triples):
    return Passage(text, scene_of("1", map(triple_fact, triples)), 512)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Smith lives in St. Louis.", "He is 1.8 m tall."],
        ["it is cheap .", "it is near the river ."],
        ['"Science Q." is a journal.', "It is old."],
        ["He works for Acme Inc.", "It is in the U.S."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[a:b] for a, b in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Acme bought Globex and then went bust.", ["Acme bought Globex", "Acme then went bust"]),
        (
            "Dune was written by Ann and published by Acme.",
            ["Dune was written by Ann", "Dune was published by Acme"],
        ),
        ("It is cheap, but it is far away.", ["It is cheap", "it is far away"]),
        ("It has rice, beans and salt.", ["It has rice, beans and salt"]),
        ("Acme, which is in Ohio, makes toys.", ["Acme, which is in Ohio, makes toys"]),
    ],
)
def test_each_clause_gets_its_subject(text, said):
    found = claims(text, sentence_spans(text), [])
    assert [" ".join(text[a:b] for a, b in claim.parts) for claim in found] == said


WORDS = ["Acme", "Globex", "is", "was", "bought", "and", "but", "which", "it", "by", "1", "é"]


@given(st.lists(st.sampled_from([*WORDS, *",;.!'\n", "  ", "\x00"]), max_size=25).map(" ".join))
def test_clauses_lie_in_the_written_text_in_order(text):
    read = passage(text, ("Acme", "acquired", "Globex"))
    found = claims(read.text, read.sentences, [span for span, _ in read.mentions])
    ends = [end for claim in found for end in read.as_written(claim.start, claim.end)]
    assert ends == sorted(ends)
    assert all(0 <= end <= len(text) for end in ends)


@pytest.mark.parametrize(
    ("predicate", "text", "is_turned"),
    [
        ("acquired", "Ann acquired Bob.", False),
        ("acquired", "Bob was acquired by Ann.", False),
        ("acquired", "Bob acquired Ann.", True),
        ("acquired", "Ann was acquired by Bob.", True),
        ("director", "Bob directed Ann.", False),
        ("director", "Ann is the director of Bob.", True),
        ("mentor", "The mentor of Bob is Ann.", True),
        ("mentor", "Ann's mentor is Bob.", False),
        ("type", "Ann is a type of Bob.", False),
        ("spouse", "Ann is the spouse of Bob.", False),
        ("acquired", "Bob met Ann.", False),
    ],
)
def test_who_did_what(predicate, text, is_turned):
    read = passage(text, ("Ann", predicate, "Bob"))
    assert bool(reversals(read, read.assertions[0])) == is_turned


def test_the_model_is_shown_the_scenes_spelling():
    read = passage("acme earned 2.4 million .", ("Acme", "revenue", "2400000"))
    assert read.told(read.sentences) == "Acme earned 2400000."


def test_things_are_counted_in_words():
    read = Passage("2 dogs, 2.5 m apart.", parse_line("<dog>", "1"), 512)
    assert read.told(read.sentences) == "Two dogs, 2.5 m apart."
