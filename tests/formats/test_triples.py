import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import Entity, InputError, Relation, Scene
from nlgkit.formats.readers import read_triples
from nlgkit.formats.triples import parse_line
from nlgkit.formats.webnlg import read_webnlg

SAMPLES = Path(__file__).parents[1] / "samples"


def render(scene):
    """The line that reads back as this scene's nouns, modifiers and relations."""
    seen = Counter()
    written = {}
    for entity in scene.entities:
        seen[entity.noun] += 1
        noun = quoted(entity.noun) + (f"#{seen[entity.noun]}" if seen[entity.noun] > 1 else "")
        written[entity.id] = f"<{','.join([*map(quoted, entity.modifiers), noun])}>"
    parts = [
        f"<{written[r.subject]},{quoted(r.predicate)},{written[r.object]}>" for r in scene.relations
    ]
    return "; ".join(parts + [written[entity.id] for entity in scene.unrelated()]) or "<>"


def quoted(word):
    return '"' + word.replace('"', '""') + '"' if re.search(r'[<>,;"#]|\d$', word) else word


def entry(body, eid="Id1"):
    return f'<benchmark><entries><entry eid="{eid}">{body}</entry></entries></benchmark>\n'


def facts(*triples):
    inner = "".join(f"<mtriple>{triple}</mtriple>" for triple in triples)
    return f"<modifiedtripleset>{inner}</modifiedtripleset>"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "# a note\n\n<< Zoë Bell >, birthPlace, <“Waiheke, NZ”>>\n"),
        ("t.csv", 'subject,predicate,object\nZoë Bell,birthPlace,"Waiheke, NZ"\n'),
        ("t.csv", "Facts\n\nObject;ID;Subject;Predicate\n;;;\nWaiheke, NZ;1;Zoë_Bell;birthPlace\n"),
        ("t", "subject\tpredicate\tobject\nZoë Bell\tbirthPlace\tWaiheke, NZ\n"),
        (
            "t.xml",
            "<?xml version='1.0' encoding='utf-8'?>\n"
            + entry(facts('Zoë_Bell | birthPlace | "Waiheke, NZ"'), "1"),
        ),
        (
            "t.json",
            '[{"entities": [{"noun": "Zoë Bell", "kind": "name"},\n'
            '{"noun": "Waiheke, NZ", "kind": "name"}], "mine": 1,\n'
            '"relations": [{"subject": "e1", "predicate": "birthPlace", "object": "e2"}]}]\n',
        ),
    ],
)
def test_every_format_in_every_encoding(resave, name, text):
    names = Entity("e1", "Zoë Bell", kind="name"), Entity("e2", "Waiheke, NZ", kind="name")
    expected = Scene("1", names, (Relation("e1", "birthPlace", "e2"),))
    assert list(read_triples(resave(name, text))) == [expected]


def test_scenes_of_format_1_still_open():
    [scene] = read_triples(SAMPLES / "scenes-1.jsonl")
    assert scene == Scene(
        "yard",
        (
            Entity("e1", "dog", ("brown",), "thing", (4, 81, 277, 175), 0.99),
            Entity("e2", "grass", ("green",), "stuff"),
        ),
        (Relation("e1", "on", "e2", 0.8),),
        "images/yard.jpg",
        (500, 278),
        "int8",
    )


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("<< white, cloud >, in, < blue, sky >>", "<<white,cloud>,in,<blue,sky>>"),
        (
            "<<dog>,near,<dog#2>>; <<dog#2>,on,<grass>>;",
            "<<dog>,near,<dog#2>>; <<dog#2>,on,<grass>>",
        ),
        ("<black,dog> <brown,dog>", "<black,dog>; <brown,dog#2>"),
        ("<red,bus>; <<bus>,on,<road>>", "<<red,bus>,on,<road>>"),
        ("<<red,bus>,near,<bus>>", "<<red,bus>,near,<bus#2>>"),
        ("<<cat>,near,<cat#1>>", "<<cat>,near,<cat>>"),
        ("<<Dog>,on,<Grass>>", "<<dog>,on,<grass>>"),
    ],
)
def test_which_mentions_are_one_entity(line, meant):
    assert render(parse_line(line)) == meant


awkward = st.text('ab<>,;"#2', min_size=1, max_size=4)


@given(
    st.lists(st.tuples(awkward, st.lists(awkward, max_size=2)), min_size=1, max_size=4), st.data()
)
def test_notation_reads_back_equal(named, data):
    def meaning(scene):
        triples = [(s.noun, s.modifiers, p, o.noun, o.modifiers) for s, p, o in scene.triples()]
        return sorted((e.noun, e.modifiers) for e in scene.entities), triples

    entities = [Entity(f"e{n}", *words) for n, words in enumerate(named, 1)]
    ids = st.sampled_from([entity.id for entity in entities])
    scene = Scene(
        "1", entities, data.draw(st.lists(st.builds(Relation, ids, awkward, ids), max_size=3))
    )
    assert meaning(parse_line(render(scene))) == meaning(scene)


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("<<SUV>,on,<road>>", ["thing", "stuff"]),
        ("<<Ada>,near,<quokka>>", ["name", "thing"]),
        ("<<NASA>,foundingDate,<1958-07-29>>", ["name", "value"]),
        ("<<K2>,height,<8611 m>>", ["name", "value"]),
    ],
)
def test_kinds_are_guessed(line, kinds):
    assert [entity.kind for entity in parse_line(line).entities] == kinds


def test_rows_with_one_id_are_one_scene(save):
    table = "id,s,p,o\na,Ada,occupation,poet\nb,dog,on,grass\na,Ada,owns,dog\n"
    first, second = read_triples(save("t.csv", table))
    assert [(e.noun, e.kind) for e in first.entities] == [
        ("Ada", "name"),
        ("poet", "value"),
        ("dog", "thing"),
    ]
    assert render(second) == "<<dog>,on,<grass>>"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.txt", "<cow>\n<<white,cloud>,in<blue,sky>>", "line 2, column 18: expected ','"),
        ("t.txt", "<<white,cloud>,in,<blue,sky>", "expected '>', found the end of the line"),
        ("t.txt", "<dog,on,grass>", "brackets of its own"),
        ("t.txt", "a dog on grass", "line 1: expected a triple such as <<white"),
        ("t.txt", "<Ada,birthPlace,London>", "line 1, column 2: each side of a relation"),
        ("t.csv", "doc_id,subject,predicate,object\n1,a,b,c", "'doc_id' seems to hold the ids"),
        ("t.jsonl", '{"entities": [], "triples": []}', 'name that list "relations"'),
        ("t.jsonl", '{"entities": [{"noun": "a", "attributes": ["b"]}]}', 'that list "modifiers"'),
        ("t.txt", ";".join(f"<a#{n}>" for n in range(1, 1002)), "the limit is 1,000"),
        ("t.csv", "subject,predicate,object\n,on,grass\n", "line 2: the subject is empty"),
        ("t.csv", "dog,on,grass\n", "no header row"),
        ("t.jsonl", '{"format": 3, "things": []}', "line 1: format 3 is newer"),
        ("t.jsonl", '{"entities": [{"noun": "a", "modifers": []}]}', "Did you mean 'modifiers'"),
        ("t.jsonl", '{"entities": [{"noun": "a", "modifiers": "red"}]}', "must be a list"),
        ("t.jsonl", '{"entities": [{"noun": "a", "box": [9, 9, 2, 2]}]}', "not .x, y, width"),
        ("t.jsonl", '{"entities": [{"noun": "a", "score": NaN}]}', "must be a number"),
        ("t.jsonl", '{"id": 1, "entities": []}\n' * 2, "line 2: the id '1' comes twice"),
        (
            "t.jsonl",
            '{"entities": [], "relations": [{"subject": "x", "predicate": "on", "object": "y"}]}',
            "unknown entity 'x'",
        ),
        ("t.xml", entry(facts(), "Id7"), "entry Id7: its <modifiedtripleset> holds no <mtriple>"),
        ("t.xml", entry(facts("a | b")), "entry Id1: expected 'subject"),
        ("t.xml", "<benchmark>\n<entries>", "not valid XML: .*line 2"),
        ("t.xml", '<!DOCTYPE b [<!ENTITY a "aaaa">]><b>&a;</b>', "declares entities"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_triples(save, name, text, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        list(read_triples(save(name, text)))


def test_a_webnlg_reference_may_be_nested(save):
    lex = "<lex>A is b.</lex><lex>\n<template>X</template><text>B has a.</text></lex><lex/>"
    [found] = read_webnlg(save("t.xml", entry(facts("A | is | b") + lex)))
    assert found.references == ("A is b.", "B has a.")


def test_webnlg_ids_take_their_path_where_they_collide(save, tmp_path):
    for name, eid in (("1/a.xml", "Id1"), ("2/a.xml", "Id1"), ("2/b.xml", "Id9")):
        save(name, entry(facts("A | is | b"), eid))
    save("1/._a.xml", b"\0\5\26\7")
    assert [e.scene.id for e in read_webnlg(tmp_path)] == ["1/a/Id1", "2/a/Id1", "Id9"]


def test_a_title_may_stand_above_a_table_of_any_name(save):
    [scene] = read_triples(save("t.txt", "My facts\nsubject,predicate,object\nAda,knows,Bob\n"))
    assert [entity.noun for entity in scene.entities] == ["Ada", "Bob"]


@pytest.mark.parametrize(
    ("row", "entities"),
    [
        ("Dogs,near,Car", [("dogs", "thing"), ("car", "thing")]),
        ("dbr:A_B,home,http://dbpedia.org/resource/Texas", [("A B", "name"), ("Texas", "name")]),
    ],
)
def test_nouns_as_other_tools_write_them(save, row, entities):
    [scene] = read_triples(save("t.csv", f"subject,predicate,object\n{row}\n"))
    assert [(entity.noun, entity.kind) for entity in scene.entities] == entities


def test_curled_quotes_in_xml_tags(save):
    text = entry(facts("A | is | B"), "Id7")
    [scene] = read_triples(save("t.xml", re.sub('"([^"]*)"', r"“\1”", text)))
    assert scene.id == "Id7"


def test_an_id_is_the_same_however_it_is_saved(resave):
    [scene] = read_triples(resave("t.jsonl", '{"id": "café", "entities": []}\n'))
    assert scene.id == "café"


@pytest.mark.parametrize("number", ["1,200", "$1,200,000.50", "1,200 people"])
def test_a_number_in_the_notation_keeps_its_commas(number):
    [(_, _, other)] = parse_line(f"<<Acme>,size,<{number}>>").triples()
    assert (other.noun, other.modifiers, other.kind) == (number, (), "value")


@pytest.mark.parametrize("value", ["1,5", "May 2, 1999"])
def test_other_numbers_with_commas_need_quotes(value):
    with pytest.raises(InputError, match="goes in double quotes"):
        parse_line(f"<<Acme>,size,<{value}>>")
