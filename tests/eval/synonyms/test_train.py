import pytest

from nlgkit.eval.synonyms import load_synonyms

HEADER = "  1 WordNet 3.0 Copyright 2006 by Princeton University.\r\n"
# Each synset's words, with their uses in the tagged corpus.
SYNSETS = [{"dog": 40, "hound": 5}, {"frump": 0, "dog": 1}, {"goose": 3}, {"in": 9, "inch": 9}]


@pytest.fixture
def wordnet(tmp_path):
    """A tiny WordNet, with CRLF line ends and no `lexnames`, as real copies come."""
    data, offsets, counts = HEADER, {}, []
    for number, words in enumerate(SYNSETS):
        offset = len(data.replace("\r", ""))
        lemmas = " ".join(f"{word} {number}" for word in words)
        data += f"{offset:08} 05 n {len(words):02} {lemmas} 000 | a gloss\r\n"
        for word, uses in words.items():
            offsets.setdefault(word, []).append(f"{offset:08}")
            counts.append(f"{word}%1:05:{number:02}:: 1 {uses}\r\n")
    index = [f"{w} n {len(o)} 0 {len(o)} 0 {' '.join(o)}\r\n" for w, o in sorted(offsets.items())]
    files = {
        "data.noun": data,
        "index.noun": HEADER + "".join(index),
        "noun.exc": "geese goose\r\n",
    }
    for part in ("verb", "adj", "adv"):
        files |= {f"data.{part}": HEADER, f"index.{part}": HEADER, f"{part}.exc": ""}
    (tmp_path / "dict").mkdir()
    for name, text in (files | {"cntlist.rev": "".join(counts)}).items():
        (tmp_path / "dict" / name).write_bytes(text.encode())
    return tmp_path / "dict"


@pytest.mark.parametrize("name", ["table.json.gz", "table.txt"])
def test_common_senses_inflections_and_everyday_names(cli, wordnet, tmp_path, name):
    assert cli("train", "synonyms", wordnet, "-o", tmp_path / name).status == 0
    table = load_synonyms(tmp_path / name)
    found = table.among(
        ["dogs", "geese", "in", "bikes"], ["hound", "frump", "goose", "inch", "bicycle"]
    )
    assert found == {"dogs": ["hound"], "geese": ["goose"], "bikes": ["bicycle"]}
    assert table.signature.startswith("wordnet3.0-")


def test_other_folders_are_refused(cli, wordnet, tmp_path):
    result = cli("train", "synonyms", tmp_path, "-o", tmp_path / "t.json")
    assert (result.status, "not a folder of WordNet" in result.err) == (2, True)
    (wordnet / "data.noun").write_text("nonsense\n")
    result = cli("train", "synonyms", wordnet, "-o", tmp_path / "t.json")
    assert (result.status, "damaged" in result.err) == (2, True)
