"""The student on real photos, and its second opinions on made-up detections of them."""

from dataclasses import replace

import numpy as np
import pytest
from skimage import data

import nlgkit
from nlgkit import Settings
from nlgkit.frontend.evidence import Region
from nlgkit.frontend.vision.photo import Photo
from nlgkit.frontend.vision.regions import RegionFinder
from nlgkit.frontend.vision.second_opinion import reconsidered, with_rivals, without_false_roads
from nlgkit.frontend.vision.student import Student
from nlgkit.frontend.vision.things import FIRST, find_candidates

STUDENT = Student.load(None)
CAT = Photo(data.chelsea(), (451, 300))


@pytest.fixture(scope="module")
def seen():
    return RegionFinder(Settings()).networks(CAT)


def test_a_misnamed_animal_gets_its_own_noun(seen):
    for noun in ("horse", "cat"):
        thing = Region({noun: 0.99}, box=(0, 0, 451, 300))
        assert with_rivals(STUDENT, seen[0], [thing], CAT.size)[0].noun == "cat"


def test_a_doubted_thing_is_believed_only_where_it_looks_right(seen):
    found = find_candidates(seen[1], seen[0])
    beliefs = np.full(len(found.nouns), 0.45, np.float32)
    assert reconsidered(STUDENT, *seen, found, beliefs).max() >= FIRST
    others = replace(found, nouns=np.full_like(found.nouns, 5))
    assert reconsidered(STUDENT, *seen, others, beliefs).max() < FIRST


def test_fur_is_no_road(seen):
    stuff = [Region({noun: 0.8}, "stuff", (0, 150, 451, 300)) for noun in ("road", "grass")]
    assert [r.noun for r in without_false_roads(STUDENT, seen[0], stuff, CAT.size)] == ["grass"]


def test_only_the_default_front_end_sees_concepts(shared):
    photos = sorted((shared / "data/flickr8k/train/images").iterdir())[:6]

    def concepts(front_end):
        scenes = nlgkit.parse(photos, settings=Settings(front_end=front_end))
        entities = [entity for scene in scenes for entity in scene.entities]
        return [e for e in entities if e.action or e.subtype or e.noun not in nlgkit.english.NOUNS]

    assert concepts("default")
    assert not concepts("babytalk")
