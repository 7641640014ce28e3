"""What the synonym table needs from a folder of WordNet's database files, read with nltk."""

from __future__ import annotations

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from nlgkit.errors import InputError
from nlgkit.formats.text import read_lines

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


@dataclass(frozen=True)
class WordNet:
    version: str
    #: The licence, which asks to go with every copy.
    notice: str
    senses: Sequence[Sense]
    #: The irregular forms of each (word, part of speech).
    irregular: Mapping[tuple[str, str], Sequence[str]]


def read_wordnet(folder: Path) -> WordNet:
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
    return WordNet(version, notice, senses, _irregular(folder))


def _irregular(folder: Path) -> dict[tuple[str, str], list[str]]:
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
