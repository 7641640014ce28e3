import gzip
import shutil
from pathlib import Path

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


def write(folder, name, source):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(source, encoding="utf-8")


@pytest.mark.parametrize("planner", ["single", "grouped", "nested", "caption"])
@pytest.mark.parametrize("name", ["birthPlace", "birth_place", "BirthPlace"])
def test_one_predicate_has_a_template_of_its_own(tmp_path, name, planner):
    write(tmp_path, f"predicates/{name}.j2", "{{ object }} saw the birth of {{ subject }}")
    line = "<<Bo>,knows,<Ada>>; <<Ada>,birthPlace,<Lima>>; <<Ada>,birthDate,<1990-05-01>>"
    text = Template(templates=tmp_path, planner=planner).generate(parse_line(line))
    assert ". Lima saw the birth of Ada." in text
    assert "born on May 1, 1990" in text
    assert text.count("Lima") == 1


def test_connectives_and_ordinals_can_be_changed(tmp_path):
    connectives = '{% set nouns = "plus" %}{% set predicates = "and also" %}'
    write(tmp_path, "parts/connectives.j2", connectives)
    write(tmp_path, "parts/ordinal.j2", "No. {{ number }}")
    scene = parse_line("<<sheep>,on,<rock>>; <<sheep>,near,<sheep#2>>")
    assert tell(tmp_path, scene, opener="{{ opening | list_words }}:") == (
        "two sheep plus a rock: The No. 1 sheep is on the rock and also near the No. 2 sheep."
    )


def test_a_misspelt_connective_is_refused(tmp_path):
    write(tmp_path, "parts/connectives.j2", '{% set noun = "plus" %}')
    with pytest.raises(InputError, match=r"connectives\.j2: 'noun' is no connective.*nouns"):
        Template(templates=tmp_path)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (
            "<<red,car>,on,<road>>; <blue,car>; <blue,car#2>",
            "three cars and a road. One of the cars is red, and two are blue."
            " The red car is on the road.",
        ),
        (
            "<<Ada>,birthPlace,<Lima>>; <<Ada>,owns,<dog>>; <<Lima>,motto,<Hi>>; <Bo>",
            "Ada was born in Lima and owns a dog. The motto of Lima is Hi."
            " The facts also mention Bo.",
        ),
    ],
)
def test_a_copy_of_the_first_releases_templates_still_works(line, text):
    folder = Path(__file__).parents[1] / "samples" / "templates-1"
    assert Template(templates=folder).generate(parse_line(line)).endswith(text)


def test_a_predicates_file_that_the_users_statement_passes_over_is_an_error(tmp_path):
    folder = Path(__file__).parents[1] / "samples" / "templates-1"
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    write(tmp_path, "predicates/birthPlace.j2", "{{ object }} saw the birth of {{ subject }}")
    with pytest.raises(InputError, match="a predicate's own file was passed over"):
        tell(tmp_path, parse_line("<<Ada>,birthPlace,<Lima>>"))


@pytest.mark.parametrize("name", ["predicate/birthPlace.j2", "part/ordinal.j2"])
def test_a_subfolder_in_the_singular_is_not_passed_over(tmp_path, name):
    write(tmp_path, name, "Hello")
    with pytest.raises(InputError, match="no template includes this file"):
        tell(tmp_path, opener="Look.")
