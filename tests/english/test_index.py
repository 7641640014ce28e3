from nlgkit import english
from nlgkit.english import index


def test_every_form_of_a_noun_leads_back_to_it():
    for noun in english.NOUNS:
        assert all(noun in index.nouns_of(form) for form in english.forms(noun, cues=True))


def test_a_word_has_each_of_its_readings():
    assert index.nouns()["puppies"] == (index.NounForm("dog", "puppy", plural=True, cue=True),)
    assert index.nouns_of("bike") == ("bicycle", "motorcycle")
    assert index.nouns_of("idea") == ()


def test_modifiers_and_prepositions():
    assert [index.modifiers()[word] for word in ("gray", "grey", "silver")] == ["gray"] * 3
    assert [index.prepositions()[word] for word in ("beside", "next to")] == ["beside", "near"]
