"""The four planners, `arrange`, and what an author of a planner or a realizer relies on."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit import Entity, Relation, Scene, discourse, facts
from nlgkit.formats.triples import parse_line
from nlgkit.plugin.registry import installed

PLANNERS = ("single", "grouped", "nested", "caption")
REALIZERS = ("glue", "template", "simplenlg", "compose")
ADA = parse_line("<<Ada>,owns,<Rex>>; <<Ada>,worksAt,<Acme>>; <<Acme>,foundingYear,<1913>>")
NAMES = [Entity(name, name, kind="name") for name in ("Ada", "Bo", "Lima", "Acme", "Peru")]
PREDICATES = ("birthPlace", "country", "director", "writer", "motto", "likes", "foundedBy")


def text(scene, generator):
    [output] = nlgkit.generate(scene, generator)
    assert output.failure is None
    return output.text


@pytest.mark.parametrize(
    ("planner", "expected"),
    [
        ("single", "Ada owns Rex. Ada works at Acme. Acme was founded in 1913."),
        ("grouped", "Ada owns Rex and works at Acme. Acme was founded in 1913."),
        ("nested", "Ada owns Rex and works at Acme, which was founded in 1913."),
    ],
)
@pytest.mark.parametrize("realizer", ["template", "simplenlg"])
def test_the_planner_decides_what_shares_a_sentence(realizer, planner, expected):
    assert text(ADA, f"{realizer}:planner={planner}") == expected


def test_nested_hangs_a_records_attributes_on_its_name():
    line = "<<Zed>,motto,<Hi>>; <<Zed>,genre,<Pop>>; <<Zed>,hue,<Red>>; <<Zed>,near,<Lima>>"
    assert text(line, "simplenlg").startswith("Zed, whose motto is Hi, is near Lima.")


@pytest.mark.parametrize("realizer", REALIZERS)
def test_caption_leaves_out_what_a_person_would(realizer):
    entities = [Entity("h", "horse", box=(5, 5, 95, 95)), Entity("c", "cup", box=(1, 1, 3, 3))]
    scene = Scene("1", entities, [Relation("c", "near", "h")], size=(100, 100))
    assert "cup" in text(scene, f"{realizer}:planner=grouped")
    chosen = text(scene, f"{realizer}:planner=caption")
    assert "horse" in chosen
    assert "cup" not in chosen


@pytest.mark.parametrize("planner", PLANNERS)
@given(st.sets(st.tuples(*map(st.sampled_from, (NAMES, PREDICATES, NAMES))), max_size=8))
def test_every_plan_of_written_facts_states_each_once(planner, triples):
    triples = sorted((s.id, predicate, o.id) for s, predicate, o in triples)
    scene = Scene("1", NAMES, [Relation(*triple) for triple in triples])
    for plan in installed().planner(planner).plans(scene, facts.load_phrases()):
        stated = Counter(
            (subject.id, object.id)
            for statement in plan.statements
            for subject in statement.subject.entities
            for predicate in statement.predicates
            for part in (predicate, *predicate.extras)
            for object in part.object.entities
        )
        given = Counter((subject, object) for subject, _, object in triples)
        # Two predicates with one wording are said once.
        assert stated.keys() == given.keys()
        assert stated <= given


class Backwards(nlgkit.Planner):
    name = "backwards"

    def plan(self, scene, phrases):
        return discourse.arrange(scene, [[r] for r in reversed(scene.relations)], phrases)


class Counting(nlgkit.Realizer):
    name = "counting"

    def __init__(self, *, unit: str = "sentences", **options):
        super().__init__(**options)
        self.unit = unit

    def realize(self, plan):
        return f"{len(plan.sentences)} {self.unit}"


@pytest.mark.parametrize("realizer", REALIZERS)
def test_a_planner_alone_serves_every_realizer(realizer):
    generator = installed().generators[realizer](planner=Backwards())
    told = text(ADA, generator)
    assert told.index("1913") < told.index("works") < told.index("Rex")


def test_a_realizer_alone_takes_every_planner():
    told = [text(ADA, Counting(planner=planner)) for planner in PLANNERS]
    assert told == ["3 sentences", "2 sentences", "1 sentences", "1 sentences"]


def test_both_come_from_a_one_file_plugin(cli):
    def run(spec):
        line = "<<dog>,on,<couch>>; <<dog>,near,<cat>>"
        result = cli("generate", "-", "-g", spec, "--plugin", __file__, stdin=line)
        return json.loads(result.out)["text"] if result.out else result.err

    assert run("simplenlg:planner=backwards").startswith("There is a dog near a cat.")
    assert run("counting:planner=backwards,unit=parts") == "2 parts"
    assert "backwards" in run("glue:planner=backward")


def test_arrange_shares_subjects_and_nests_objects():
    plan = discourse.arrange(ADA, [ADA.relations])
    assert [(s.role, len(s.predicates)) for s in plan.statements] == [("main", 2), ("relative", 1)]
    with pytest.raises(nlgkit.UsageError, match="a sentence is a list"):
        discourse.arrange(ADA, ADA.relations)


def test_a_planner_that_returns_no_plan_is_named():
    class Wrong(nlgkit.Planner):
        name = "wrong"

        def plan(self, scene, phrases):
            return "Hello."

    [output] = nlgkit.generate(ADA, Counting(planner=Wrong()))
    assert "the planner wrong returned str, not a Plan" in output.failure.message


def test_a_planners_fault_is_not_blamed_on_the_realizer():
    class Broken(nlgkit.Planner):
        name = "broken"

        def plan(self, scene, phrases):
            return scene.relations[99]

    [output] = nlgkit.generate(ADA, Counting(planner=Broken()))
    assert "in the planner broken, IndexError" in output.failure.message


def test_arrange_refuses_what_the_scene_lacks():
    with pytest.raises(nlgkit.UsageError, match="the scene's relations"):
        discourse.arrange(ADA, [[replace(ADA.relations[0], predicate="sold")]])
    with pytest.raises(nlgkit.UsageError, match="the scene's entities"):
        discourse.arrange(ADA, [], also=[Entity("x", "unicorn")])


@nlgkit.hookimpl
def nlgkit_planners():
    return [Backwards]


@nlgkit.hookimpl
def nlgkit_generators():
    return [Counting]
