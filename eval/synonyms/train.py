"""Builds the synonym table from WordNet's common senses and our vocabulary's everyday names."""

from __future__ import annotations

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from nlgkit.english import MODIFIERS, NOUNS, plural
from nlgkit.english.verbs import regular
from nlgkit.errors import InputError
from nlgkit.eval.synonyms.table import write_table
from nlgkit.formats.text import PathLike, read_lines

# A sense is common if it is the word's only one, or has two uses in WordNet's tagged corpus and
# this share of the word's uses there.
COMMON_SHARE = 0.3
# "ceiling" and "wedding" are words in their own right: a form that has this share of its base's
# uses as another word is not counted as an inflection.
OWN_WORD_SHARE = 0.4
# WordNet holds no function words, so it knows "in" only as an inch and "a" as an angstrom.
_FUNCTION_WORDS = frozenset(
    """a about above across after all along also am an and any are around as at be been before
    behind being below beneath between both but by can did do does done down each for from had has
    have he her here him his i if in inside into is it its like may me might more most must my near
    next no not of off on or our out over past she so some than that the their them then there
    these they this those through to under up us was we were what when where which while who why
    will with you""".split()  # noqa: SIM905
)
# The tagged corpus is of 1961, when the commonest sense of these was not today's.
_DATED = frozenset({"gay", "queer"})
_WORD = re.compile(r"[a-z]{2,}(-[a-z]+)*")

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_FILES = [
    "cntlist.rev",
    *sorted(
        {name.format(p) for p in _PARTS.values() for name in ("data.{}", "index.{}", "{}.exc")}
    ),
]
_LEXICOGRAPHER_FILES = 45


class Sense(NamedTuple):
    word: str
    part: str
    synset: str
    #: How often the word has this sense in WordNet's tagged corpus.
    uses: int


def train_synonyms(wordnet: PathLike, output: PathLike) -> tuple[int, int]:
    """Writes a table from a folder of WordNet's files. Returns its numbers of groups and forms."""
    folder = Path(wordnet)
    version, notice, senses = _read_wordnet(folder)
    groups = _common_groups(senses)
    forms = _forms(senses, _irregular(folder))
    for word, entry in (*NOUNS.items(), *MODIFIERS.items()):
        if entry.names:
            groups.add(frozenset((word, *entry.names)))
    for noun in (name for word, entry in NOUNS.items() for name in (word, *entry.names)):
        forms.pop(noun, None)
        if plural(noun) != noun:
            forms[plural(noun)] = noun
    write_table(output, f"wordnet{version}", notice, groups, forms)
    return len(groups), len(forms)


def _is_content_word(word: str) -> bool:
    return bool(_WORD.fullmatch(word)) and word not in _FUNCTION_WORDS


def _common_groups(senses: Sequence[Sense]) -> set[frozenset[str]]:
    uses: Counter[str] = Counter()
    for sense in senses:
        uses[sense.word] += sense.uses
    meanings = Counter(sense.word for sense in senses)
    synsets = defaultdict(set)
    for word, _, synset, count in senses:
        common = count >= max(2, COMMON_SHARE * uses[word]) or meanings[word] == 1
        if common and _is_content_word(word) and word not in _DATED:
            synsets[synset].add(word)
    return {frozenset(words) for words in synsets.values() if len(words) > 1}


def _forms(
    senses: Sequence[Sense], irregular: Mapping[tuple[str, str], Sequence[str]]
) -> dict[str, str]:
    """Each inflected form with its base; of two possible bases, the commoner."""
    uses: Counter[tuple[str, str]] = Counter()
    for word, part, _, count in senses:
        uses[word, part] += count
    forms = {}
    for word, part in sorted(uses, key=lambda key: (uses[key], key)):
        for form in _inflections(word, part, irregular.get((word, part), ())):
            own = uses[form, "noun"] + uses[form, "verb"]
            stands_alone = own > max(1, OWN_WORD_SHARE * uses[word, part])
            if form != word and not stands_alone and _is_content_word(form):
                forms[form] = word
    return forms


def _inflections(word: str, part: str, irregular: Sequence[str]) -> list[str]:
    if not _is_content_word(word) or part not in ("noun", "verb"):
        return []
    if part == "noun":
        return [plural(word), *irregular]
    forms = [regular(word, "present"), *irregular]
    if not any(form.endswith("ing") for form in irregular):
        forms.append(regular(word, "ing"))
    # A listed "shown" or "burnt" leaves room for a regular past. "Sat" and "stopped" do not.
    if all(form in (f"{word}n", f"{word}t") for form in irregular):
        forms.append(regular(word, "past"))
    return forms


def _read_wordnet(folder: Path) -> tuple[str, str, list[Sense]]:
    """Its version; its licence, which asks to go with every copy; and its senses."""
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise InputError(
            f"not a folder of WordNet's database files: it has no {missing[0]}", folder
        )
    try:
        counts = (line.split() for line in read_lines(folder / "cntlist.rev") if line)
        uses = {key: int(count) for key, _, count in counts}
        with _reader(folder) as reader:
            version = reader.get_version() or ""
            senses = [
                Sense(lemma.name(), _PARTS[synset.pos()], synset.name(), uses.get(lemma.key(), 0))
                for synset in reader.all_synsets()
                for lemma in synset.lemmas()
            ]
    except InputError:
        raise
    except Exception as error:  # nltk's parser fails in many ways on a damaged file
        raise InputError(f"this WordNet is damaged: {error!r}", folder) from error
    header = takewhile(lambda line: line.startswith("  "), read_lines(folder / "data.noun"))
    notice = " ".join(" ".join(re.sub(r"^\s*\d+", "", line) for line in header).split())
    return version, notice, senses


def _irregular(folder: Path) -> dict[tuple[str, str], list[str]]:
    """The irregular forms of each (word, part of speech)."""
    forms = defaultdict(list)
    for part in ("noun", "verb"):
        for form, *bases in filter(None, map(str.split, read_lines(folder / f"{part}.exc"))):
            for base in bases:
                forms[base, part].append(form)
    return dict(forms)


@contextmanager
def _reader(folder: Path) -> Iterator[Any]:
    """nltk's reader on a clean copy: it refuses linked files, and misreads CRLF line ends."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "") -> None:
            """Skips the mapping to nltk's own WordNet, which would have to be downloaded."""

    # Debian's WordNet lacks this file, and we use none of the names in it.
    lexnames = "".join(f"{n:02}\tfile{n}\t1\n" for n in range(_LEXICOGRAPHER_FILES))
    files = {name: (folder / name).read_bytes() for name in _FILES} | {
        "lexnames": lexnames.encode()
    }
    with TemporaryDirectory() as copy, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, data in files.items():
            Path(copy, name).touch(mode=0o600)
            Path(copy, name).write_bytes(data.replace(b"\r\n", b"\n"))
        nltk.data.path.append(copy)  # nltk opens files only under the folders listed there
        try:
            yield Reader(copy, None)
        finally:
            nltk.data.path.remove(copy)
