"""`nlgkit train concepts`: words from captions or a list, and their looks from a teacher."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from nlgkit.english import NOUNS
from nlgkit.english.concepts import Concept
from nlgkit.errors import InputError, UsageError
from nlgkit.formats.boxes import read_actions
from nlgkit.formats.corpus import read_corpus
from nlgkit.frontend.concepts import Words
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.training import student as teaching
from nlgkit.frontend.training.concept_words import mine
from nlgkit.frontend.training.pictures import Picture, read_pictures
from nlgkit.frontend.training.student import Lesson, Teacher
from nlgkit.frontend.training.word_lists import check_concepts
from nlgkit.frontend.vision.photo import load_photo
from nlgkit.frontend.vision.regions import RegionFinder
from nlgkit.frontend.vision.student import Student
from nlgkit.models.machines import usable_cores
from nlgkit.models.parser import parse_lines
from nlgkit.progress import Progress

if TYPE_CHECKING:
    from spacy.tokens import Doc

# A new noun this much like a vehicle or an animal is what the detector will take for one.
KIN = 0.55
_MISTAKEN = [noun for noun, word in NOUNS.items() if word.category in ("vehicle", "animal")]
_REPORT_EVERY = 1_000


def choose_words(
    base: Words, captions: Sequence[Path], asked: Sequence[Concept], alone: bool, progress: Progress
) -> Words:
    """Counts from two corpora do not add up, so words that join ours join without any."""
    words = Words({}, Counter()) if alone else base
    mined = mine(_parsed(captions, progress)) if captions else None
    if mined and not mined.uses:
        raise InputError("no word comes often enough to be a concept", captions[0])
    if mined and alone:
        words = mined
    new = [*(mined.uses if mined else ()), *asked]
    check_concepts(asked, [*words.uses, *new])
    uses = {**words.uses, **{concept: 0 for concept in new if concept not in words.uses}}
    if not uses:
        raise UsageError("--alone needs captions or words to put in the place of ours")
    return Words(uses, words.together)


def teach(
    base: Student,
    words: Words,
    teacher: Teacher,
    folders: Sequence[Path],
    alone: bool,
    settings: Settings,
    progress: Progress,
) -> Student:
    """Enough photos give a model that stands alone a map of its own. Others correct the base's."""
    pictures = list(_pictures(folders))
    is_new = teacher.identity != base.teacher or (alone and len(pictures) >= teaching.LEAST_PHOTOS)
    if is_new and len(pictures) < teaching.LEAST_PHOTOS:
        raise UsageError(
            f"the model learnt from {base.teacher}; another teacher needs "
            f"{teaching.LEAST_PHOTOS:,} photos or more, with --photos"
        )
    lessons = _lessons(replace(base, words=words), pictures, settings, progress)
    if is_new:
        student = teaching.fitted(replace(base, words=words), lessons, teacher)
        return teaching.calibrated(student, lessons, teaching.held_out(student, lessons, teacher))
    student = teaching.with_words(base, words, teacher)
    return teaching.corrected(student, lessons, teacher) if lessons else student


def with_kin(student: Student, asked: Iterable[Concept], teacher: Teacher) -> Student:
    """A forklift is also a narrower name for a truck, or it would be told as one and beside one."""
    uses = dict(student.words.uses)
    for noun in (concept.word for concept in asked if concept.kind == "noun"):
        kin = (other for other in _MISTAKEN if student.kinship(noun, other) >= KIN)
        uses |= {c: 0 for other in kin if (c := Concept("subtype", noun, other)) not in uses}
    return teaching.with_words(student, replace(student.words, uses=uses), teacher)


def _parsed(captions: Sequence[Path], progress: Progress) -> Iterator[Doc]:
    docs = chain.from_iterable(parse_lines(read_corpus(path)) for path in captions)
    for count, doc in enumerate(docs):
        if count % _REPORT_EVERY == 0:
            progress("Mining captions", count, None)
        yield doc


def _pictures(folders: Sequence[Path]) -> Iterator[Picture]:
    """Without those that a folder's `actions.jsonl` keeps for testing."""
    for folder in folders:
        marks = folder / "actions.jsonl"
        splits = (
            {id: split for id, (split, _) in read_actions(marks).items()} if marks.exists() else {}
        )
        is_captioned = (folder / "references.jsonl").exists()
        for picture in read_pictures([folder]):
            if splits.get(picture.path.stem) != "test":
                yield picture if is_captioned else replace(picture, captions=())


def _lessons(
    student: Student, pictures: Sequence[Picture], settings: Settings, progress: Progress
) -> list[Lesson]:
    if not pictures:
        return []
    finder = RegionFinder(settings, progress)

    def study(picture: Picture) -> Lesson:
        photo = load_photo(picture.path)
        features, detections = finder.networks(photo)
        things = finder.things(features, detections, photo.size)
        return teaching.lesson(
            student, picture.path, features, things, photo.size, picture.captions
        )

    lessons = []
    pool = ThreadPoolExecutor(settings.jobs or usable_cores(), "nlgkit")
    try:
        with threadpool_limits(1):
            for each in pool.map(study, pictures):
                lessons.append(each)
                progress("Reading photos", len(lessons), len(pictures))
    finally:
        pool.shutdown(cancel_futures=True)
    return lessons
