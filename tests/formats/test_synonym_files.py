import pytest

from nlgkit import InputError
from nlgkit.formats.synonyms import read_synonyms


@pytest.mark.parametrize(
    "text",
    [
        "# mine\nSofa, couch\n\ncafé, bistro\n",
        'sofa;"couch";\ncafé;bistro;\n',
        "sofa\tcouch\ncafé\tbistro\n",
        "My words\n\nsofa,couch\ncafé,bistro\n",
        "sep=;\nWord;Synonym 1;Synonym 2\nsofa;couch\ncafé;;bistro\n",
        "sofa couch\n\ncafé bistro\n",
        "sofa couch\ncafé bistro\n",
        "sofa: couch\ncafé => bistro\n",
        "sofa = couch\ncafé | bistro\n",
        "- sofa, couch  # to sit on\n- café, bistro\n",
        'word,synonyms\nsofa,couch\n"café, bistro"\n',
        '{"word": "sofa", "synonyms": ["couch"]}\n{"id": 2, "words": ["café", "bistro"]}\n',
        '[{"word": "sofa", "synonyms": ["couch"]}, {"word": "café", "synonym": "bistro"}]\n',
        '[["sofa", "couch"], ["café", "bistro"]]\n',
        '{"sofa": ["couch"], "café": "bistro"}\n',
    ],
)
def test_every_layout_and_encoding(resave, text):
    assert read_synonyms(resave("s.txt", text)) == [("sofa", "couch"), ("café", "bistro")]


def test_a_word_alone_is_refused(save):
    with pytest.raises(InputError, match="line 2: 'cell phone' has no synonym"):
        read_synonyms(save("s.txt", "sofa, couch\ncell phone\n"))
