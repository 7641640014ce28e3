import hashlib
import re

import pytest

from nlgkit.eval.meaning import statements
from nlgkit.eval.meaning.statements import assertions
from nlgkit.formats.building import scene_of, triple_fact
from nlgkit.formats.triples import parse_line

WORDED = {
    ("Acme", "acquired", "Globex"): "Acme acquired Globex.",
    ("Acme", "ownedBy", "Globex"): "Acme was owned by Globex.",
    ("Acme", "suppliesEnginesTo", "Globex"): "Acme supplies engines to Globex.",
    ("Ada_Lovelace", "birthPlace", "London"): "The birth place of Ada Lovelace is London.",
    ("Ada", "birth_date", "1815-12-10"): "The birth date of Ada is December 10, 1815.",
    ("Zizzi", "near", "Clowns"): "Zizzi is near Clowns.",
    ("Zizzi", "familyFriendly", "no"): "Zizzi is not family friendly.",
    ("Kestrel", "hasAutopilot", "false"): "Kestrel does not have autopilot.",
    ("Acme", "{s}", "{o}"): "The s of Acme is {o}.",
}
PREDICATES = """birthPlace foundingYear numberOfStudents operatingSystem isPartOf leaderName
was_awarded sponsors starring plays_in location listedPrice completed runwayLength ISBN_number
elevationAboveTheSeaLevel in_stock smokes eatType customer_rating locatedIn precededBy wrote
ethnicGroups manages headquarters CEO launchDate hull_length diagnosedWith owningCompany
inOfficeWhileMonarch"""


def sentences(scene):
    return [fact.sentences() for fact in assertions(scene)]


@pytest.mark.parametrize(("triple", "sentence"), WORDED.items())
def test_a_fact_is_a_plain_sentence(triple, sentence):
    [(first, *_)] = sentences(scene_of("1", [triple_fact(triple)]))
    assert first == sentence


def test_a_photo_has_a_fact_for_each_noun_modifier_and_relation():
    scene = parse_line("<<brown,dog>,on,<green,grass>>", "1")
    assert [own[0] for own in sentences(scene)] == [
        "There is a dog.",
        "There is grass.",
        "There is a brown dog.",
        "There is green grass.",
        "A dog is on the grass.",
    ]


def test_a_change_of_wording_counts_the_version_up():
    """It shares word lists and `display` with the generators, whose changes must not move it."""
    predicates = re.findall(r"\w+", PREDICATES)
    values = """Globex|Rome,_Georgia|1999-05-02|1999|1234567|1.72 (metres)|yes|false|"New York"|pub
    |Alan_Bean_(astronaut)|12.5%|£20-25|1913.0|a, b and c""".replace("\n    ", "").split("|")
    scenes = [scene_of("1", [triple_fact(("Acme", p, v))]) for p in predicates for v in values]
    scenes.append(parse_line("<<red,bus>,near,<person>>; <<blue,sky>,above,<trees>>", "1"))
    digest = hashlib.sha256(repr(list(map(sentences, scenes))).encode()).hexdigest()[:12]
    assert (statements.WORDING, digest) == ("2-6e9b196e", "bc5250333b11")
