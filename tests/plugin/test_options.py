from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import UsageError
from nlgkit.plugin.options import Spec, convert_options, options_of, parse_spec


class Mood(Enum):
    CALM = "calm"


class Everything:
    def __init__(
        self,
        count: int = 1,
        ratio: "float | None" = None,
        loud: bool = False,
        model: Path | None = None,
        style: Literal["short", "long"] = "short",
        words: tuple[str, ...] = (),
        mood: Mood = Mood.CALM,
        text: "NotImported" = "",  # noqa: F821
        plain=3,
    ):
        pass


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("glue", Spec("glue", "glue", {})),
        (
            "glue:max-words=2,model=C:\\a=b",
            Spec("glue", "glue", {"max_words": "2", "model": "C:\\a=b"}),
        ),
        ('Mine=list:separator=", ",x', Spec("Mine", "list", {"separator": ", ", "x": "true"})),
        ('a:q="say ""hi""",e=', Spec("a", "a", {"q": 'say "hi"', "e": ""})),
    ],
)
def test_specs(text, spec):
    assert parse_spec(text) == spec


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("count=-2", -2),
        ("ratio=0.5", 0.5),
        ("ratio=none", None),
        ("loud=False", False),
        ("loud", True),
        ("model=my.arpa", Path("my.arpa")),
        ("style=long", "long"),
        ('words="a, b"', ("a", "b")),
        ("mood=calm", Mood.CALM),
        ("text=7", "7"),
        ("plain=7", 7),
    ],
)
def test_annotations_convert(option, value):
    assert list(convert_options(Everything, parse_spec(f"x:{option}")).values()) == [value]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("cuont=2", "Did you mean 'count'"),
        ("count=2.5", "count must be int, not '2.5'"),
        ("ratio=nan", "must be float or none"),
        ("loud=maybe", "must be bool"),
        ("style=wide", "must be 'short' or 'long'"),
        ("count=1,count=2", "comes twice"),
        ('text="open', "double quotes"),
    ],
)
def test_wrong_options(option, message):
    with pytest.raises(UsageError, match=message):
        convert_options(Everything, parse_spec(f"x:{option}"))


def test_options_show_their_types_and_defaults():
    assert str(options_of(Everything)["style"]) == "style: 'short' or 'long' = 'short'"


@given(st.lists(st.sampled_from([*':=," 1', *options_of(Everything)])).map("".join))
def test_any_spec_gives_options_or_our_own_error(text):
    with suppress(UsageError):
        assert convert_options(Everything, parse_spec(text)).keys() <= options_of(Everything).keys()
