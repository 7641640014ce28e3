import inflect
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import english

ORACLE = inflect.engine()
VOCABULARY = sorted(
    {name for noun, w in english.NOUNS.items() for name in (noun, *w.names, *w.cues)}
)


@pytest.mark.parametrize(
    "phrase",
    [
        *("an hourglass", "a unicycle", "an SUV", "an extremely furry cat", "a quokka", "a ewe"),
        *("an heir", "a horse", "a one-way street", "an onion", "a European", "an umbrella"),
        *("an unidentified bird", "an uninvited guest", "a unicorn", "a uniform", "a urinal"),
        *("an urn", "a utensil", "an usher", "a user", "an utter mess", "a ukulele", "a UFO"),
        *("an x-ray", "a xylophone", "a T-shirt", "a U-boat", "an F1 car", "an mp3 player"),
        *("a NASA probe", "an FBI agent", "an LED", "a TV", "an HDMI cable", "an éclair"),
        *("an 8-ball", "an 11-year-old", "an 18th hole", "a 110 film", "an 1850 map", "a 7"),
        *('an "apple"', "a 猫", "an iPhone", "an eighth dog", "an eleventh dog"),
        *("a onesie", "an rv", "a dvd", "an suv"),
    ],
)
def test_the_article_follows_the_sound(phrase):
    article, _, rest = phrase.partition(" ")
    assert english.article(rest) == article


@pytest.mark.parametrize(
    ("one", "many"),
    [
        *[("potted plant", "potted plants"), ("sheep", "sheep"), ("person", "people")],
        *[("bus", "buses"), ("wine glass", "wine glasses"), ("knife", "knives")],
        *[("quokka", "quokkas"), ("mouse", "mice"), ("blouse", "blouses"), ("human", "humans")],
        *[("fireman", "firemen"), ("woman", "women"), ("grandchild", "grandchildren")],
        *[("bookshelf", "bookshelves"), ("roof", "roofs"), ("olive", "olives"), ("toy", "toys")],
        *[("puppy", "puppies"), ("cookie", "cookies"), ("tomato", "tomatoes"), ("piano", "pianos")],
        *[("box", "boxes"), ("ox", "oxen"), ("stomach", "stomachs"), ("cactus", "cacti")],
        *[("bunch of grapes", "bunches of grapes"), ("mother-in-law", "mothers-in-law")],
        *[("lens", "lenses"), ("taxi", "taxis"), ("Goose", "Geese"), ("SUV", "SUVs")],
        *[("specimen", "specimens"), ("goldfish", "goldfish"), ("café", "cafés")],
        *[("snowman", "snowmen"), ("analysis", "analyses"), ("superhero", "superheroes")],
        *[("grass", "grass"), ("scissors", "scissors"), ("собака", "собака"), ("猫", "猫")],
    ],
)
def test_plural_and_singular(one, many):
    assert english.plural(one) == many
    assert english.plural(many) == many
    assert english.singular(many) == one
    assert english.singular(one) == one


def test_the_vocabulary_agrees_with_inflect():
    countable = [n for n in VOCABULARY if not english.is_mass(n) and not english.is_plural(n)]
    differing = {n for n in countable if english.plural(n) != ORACLE.plural_noun(n)}
    assert differing == {"gentleman"}  # inflect has "gentlemans"
    assert {n for n in countable if f"{english.article(n)} {n}" != ORACLE.a(n)} == {"suv"}


@given(st.integers(0, 10**30))
def test_numbers_agree_with_inflect(number):
    words = ORACLE.number_to_words(number).replace(",", "")
    assert english.number_word(number) == words
    assert english.ordinal(number) == ORACLE.ordinal(words)


def test_numbers_past_the_last_named_power():
    assert english.number_word(-(10**36) - 2) == "minus one thousand decillion and two"


@pytest.mark.parametrize(
    ("noun", "modifiers", "first", "two"),
    [
        ("skis", (), "skis", "two pairs of skis"),
        ("scissors", ("red",), "red scissors", "two pairs of red scissors"),
        ("grass", ("green",), "green grass", "two patches of green grass"),
        ("sky", ("blue",), "the blue sky", "two patches of blue sky"),
        ("garden furniture", (), "garden furniture", "two pieces of garden furniture"),
        ("water bottle", (), "a water bottle", "two water bottles"),
        ("apple", ("red",), "a red apple", "two red apples"),
        ("cow", ("black", "white", "black"), "a black and white cow", "two black and white cows"),
        (
            "boat",
            ("red", "wooden", "shiny"),
            "a shiny red wooden boat",
            "two shiny red wooden boats",
        ),
    ],
)
def test_noun_phrases(noun, modifiers, first, two):
    assert english.indefinite(noun, modifiers) == first
    assert english.counted(2, noun, modifiers) == two


def test_lists():
    assert [english.join("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert english.join("abc", conjunction="or", comma=True) == "a, b, or c"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" a  dog\n", "A dog."),
        ("it is in Washington, D.C.", "It is in Washington, D.C."),
        ("iPhone is a phone", "iPhone is a phone."),
        ("https://a.example is a site", "https://a.example is a site."),
        ("", ""),
    ],
)
def test_sentences(text, expected):
    assert english.sentence(text) == expected


def test_forms_of_a_noun():
    assert english.forms("bicycle") == ("bicycle", "bicycles", "bike", "bikes")
    assert "women" in english.forms("person", cues=True)
    assert english.forms("quokka") == ("quokka", "quokkas")


def test_prepositions():
    assert english.preposition_group("beneath") == "under"
    assert [english.converse(word) for word in ("beneath", "behind", "by", "on")] == [
        *("above", "in front of", "near", None)
    ]


@given(st.text(max_size=12))
def test_any_text_is_taken(text):
    for function in (english.plural, english.singular, english.indefinite, english.spelling):
        assert bool(function(text)) or not text.strip()
    assert english.counted(2, text).startswith("two ")
