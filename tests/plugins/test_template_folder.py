import gzip

import pytest

from nlgkit import InputError
from nlgkit.formats.triples import parse_line
from nlgkit.plugins.template import Template

SCENE = parse_line("<<brown,dog>,on,<green,grass>>")
OPENER = 'Voilà: {{ opening | list_words(conjunction="plus") }}.\n'
EXPECTED = "Voilà: a brown dog plus green grass. The dog is on the grass."


def tell(folder, scene=SCENE, **files):
    for name, source in files.items():
        (folder / f"{name}.j2").write_text(source, encoding="utf-8")
    return Template(templates=folder).generate(scene)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("opener.j2", OPENER.encode()),
        ("opener.j2", OPENER.encode("utf-8-sig")),
        ("opener.j2", OPENER.replace("\n", "\r\n").encode("utf-16")),
        ("opener.j2", OPENER.replace("\n", "\r").replace('"plus"', "“plus”").encode("cp1252")),
        ("opener.j2", OPENER.replace("à", "a\u0300").strip().encode()),
        ("Opener.J2.gz", gzip.compress(OPENER.encode())),
    ],
)
def test_one_file_replaces_ours_however_it_is_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "._opener.j2").write_bytes(b"\0\5")
    (tmp_path / "README.md").write_text("Notes.")
    assert tell(tmp_path) == EXPECTED


def test_curly_quotes_inside_a_string_are_kept(tmp_path):
    assert tell(tmp_path, description='{{ "a “big” dog" }}') == "a “big” dog"


def test_the_filters(tmp_path):
    source = """
        {{ "hour" | article }}, {{ "bus" | plural }}, {{ "skis" | counted(2, ["red"]) }},
        {{ "owl" | indefinite }}, {{ "owl" | modified(["brown"]) }}, {{ 21 | number_word }},
        {{ 12 | ordinal }}, {{ [1, 2, 3] | list_words("or") }}. {{ statements[0] | sentence }}
    """
    assert tell(tmp_path, description=source) == (
        "an, buses, two pairs of red skis, an owl, brown owl, twenty-one, twelfth, 1, 2 or 3."
        " The dog is on the grass."
    )


def test_own_files_can_be_included_and_imported(tmp_path):
    files = {
        "description": '{% from "words.j2" import hello with context %}{{ hello() }}',
        "words": '{% macro hello() %}{{ ["Hello."] | vary }}{% endmacro %}',
    }
    assert tell(tmp_path, **files) == "Hello."


def test_openers_vary_with_the_scene_and_the_seed():
    def opener(generator, noun):
        return generator.generate(parse_line(f"<{noun}>")).removesuffix(f" a {noun}.")

    template = Template()
    assert len({opener(template, f"thing{n}") for n in range(30)}) == 4
    assert len({opener(Template(seed=seed), "dog") for seed in range(8)}) > 1


def test_jinjas_random_is_reproducible(tmp_path):
    source = "{% for _ in range(9) %}{{ range(10) | random }}{% endfor %}"
    assert tell(tmp_path, description=source) == tell(tmp_path)


def test_the_scenes_words_are_never_run_as_a_template():
    assert "{{ 7*7 }}" in Template().generate(parse_line("<{{ 7*7 }}>"))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ opening | lsit }}", "No filter named 'lsit'"),
        ("{{ openign }}", "'openign' is undefined"),
        ("{{ opening[0].colour }}", "Mention has no attribute 'colour'"),
        ("{{ openign | list_words }}", "'openign' is undefined"),
        ("{{ 1 / 0 }}", "ZeroDivisionError"),
        ('{{ "two" | number_word }}', "TypeError"),
        ('{% include "opener.j2" %}', "does it include itself"),
        ('{% include "../outside.j2" %}', "no template named '../outside.j2'"),
        ("{{ scene.__class__.__name__ }}", "unsafe"),
        ("{{ [].append(1) }}", "unsafe"),
    ],
)
def test_a_mistake_names_its_file_and_line(tmp_path, mistake, cause):
    (tmp_path / "outside.j2").write_text("outside")
    (folder := tmp_path / "mine").mkdir()
    with pytest.raises(InputError, match=cause) as caught:
        tell(folder, opener=f"Look.\n\n{mistake}\nThe end.\n")
    assert str(caught.value).startswith(f"{folder / 'opener.j2'}, line 3: ")


def test_a_syntax_error_is_found_before_any_scene(tmp_path):
    (tmp_path / "empty.j2").write_text("{% for %}")
    with pytest.raises(InputError, match=r"empty\.j2, line 1"):
        Template(templates=tmp_path)


def test_a_folder_that_would_change_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        Template(templates=tmp_path / "missing")
    with pytest.raises(InputError, match=r"holds no templates.*opener\.j2"):
        Template(templates=tmp_path)
    with pytest.raises(InputError, match=r"opner\.j2: no template includes this file"):
        tell(tmp_path, opner="Look.")
    with pytest.raises(InputError, match="give the folder"):
        Template(templates=tmp_path / "opner.j2")
