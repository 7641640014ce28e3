"""Dependency parses of a text corpus, one sentence a line, for the commands that mine one."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from nlgkit.errors import ModelError
from nlgkit.formats.files import cache_dir, write_atomic

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PARSER = "en_core_web_sm"
# Parses are cached in runs of this many lines, so an interrupted command loses about ten seconds.
CHUNK_LINES = 10_000
# The parser's memory grows with a line's length; a sentence is far shorter than this.
MAX_CHARACTERS = 2_000
_KEPT = ("ORTH", "TAG", "POS", "LEMMA", "HEAD", "DEP")


def parse_lines(lines: Iterable[str]) -> Iterator[Doc]:
    """A spaCy `Doc` for each line that is not blank. Text parsed before comes from the cache."""
    texts = (" ".join(line.split())[:MAX_CHARACTERS] for line in lines if line.strip())
    while chunk := list(islice(texts, CHUNK_LINES)):
        yield from _parse_chunk(chunk)


def _parse_chunk(texts: list[str]) -> Iterator[Doc]:
    parser = _parser()
    from spacy.tokens import DocBin

    key = "\n".join([PARSER, parser.meta["version"], *texts])
    path = cache_dir() / "corpora" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.spacy"
    if not path.exists():
        parsed = DocBin(attrs=_KEPT, docs=parser.pipe(texts, batch_size=256))
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomic(path) as file:
            file.write(parsed.to_bytes())
    return DocBin().from_bytes(path.read_bytes()).get_docs(parser.vocab)


@cache
def _parser() -> Language:
    try:
        import spacy

        return spacy.load(PARSER, exclude=["ner"])
    except (ImportError, OSError) as error:
        raise ModelError(
            f"mining a corpus needs spaCy and its model {PARSER}. Install them with "
            f"`pip install 'nlgkit[train]'` and `python -m spacy download {PARSER}`."
        ) from error
