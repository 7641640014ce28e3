import pytest

from nlgkit.english.splitting import spans, split

TEXT = "Ann's well-fed dog doesn’t weigh 3.5kg, (really)."


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "Ann 's well-fed dog doesn’t weigh 3.5kg really"),
        ({"punctuation": True}, "Ann 's well-fed dog doesn’t weigh 3.5kg , ( really ) ."),
        ({"parts": True}, "Ann s well fed dog doesn t weigh 3 5kg really"),
        (
            {"parts": True, "punctuation": True},
            "Ann ' s well - fed dog doesn ’ t weigh 3 . 5kg , ( really ) .",
        ),
    ],
)
def test_words_and_their_places(options, expected):
    assert split(TEXT, **options) == expected.split()
    assert [TEXT[start:end] for start, end in spans(TEXT, **options)] == expected.split()


def test_a_part_keeps_an_accent_that_is_written_apart():
    assert split("cafe\u0301_table", parts=True) == ["cafe\u0301", "table"]
