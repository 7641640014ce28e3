import pytest


@pytest.mark.parametrize(
    ("copies", "note"),
    [(1, "People have no score, since no item"), (2, "People have one reference fewer")],
)
def test_the_note_on_people_fits_the_references(cli, tmp_path, copies, note):
    outputs, references = tmp_path / "outputs.txt", tmp_path / "references.csv"
    outputs.write_text("A dog.\nA cat.\n")
    references.write_text("id,text\n" + "1,A brown dog.\n2,A small cat.\n" * copies)
    result = cli(
        "compare", "--system", f"mine={outputs}", "--refs", references, "-o", tmp_path / "run"
    )
    printed = " ".join(result.out.split())
    assert printed.count(note) == printed.count("People have") == 2
    assert note in cli("score", outputs, "--refs", references, "--controls", "-m", "bleu-1").err
