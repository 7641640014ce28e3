"""Opening a language model, and scoring words with it."""

from __future__ import annotations

import gzip
import os
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from nlgkit.errors import InputError, ModelError
from nlgkit.formats.text import read_lines, read_text
from nlgkit.lm.arpa import DECIMALS, NEVER, has_sound_header, parse_arpa
from nlgkit.lm.backends import Backend, Kenlm, Tables
from nlgkit.lm.tokens import END, tokenize

SHIPPED = Path(__file__).with_name("captions.arpa.gz")
# Scores are added as whole numbers of this many to one log10, so that a tie is exactly a tie
# and kenlm's single precision picks the same sentence as the tables' double.
UNITS: int = 10**DECIMALS
_KENLM_MAGIC = b"mmap lm "


class LanguageModel:
    """An n-gram model. Get one from `load_model`."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.order = backend.order
        # Models made for speech recognition are often in capitals.
        self._capitals = "THE" in backend and "the" not in backend

    def score(self, text: str) -> float:
        """The log10 probability of one whole sentence, its end included."""
        return self._advance(self._backend.start, [*tokenize(text), END])[0] / UNITS

    def _advance(self, state: Hashable, words: Iterable[str]) -> tuple[int, Hashable]:
        total = 0
        for word in words:
            score, state = self._backend.step(
                state, word.upper() if self._capitals and word != END else word
            )
            total += round(max(score, NEVER) * UNITS)
        return total, state


def load_model(path: str | os.PathLike[str] | None = None) -> LanguageModel:
    """An ARPA file, plain or gzipped, or a kenlm binary file. With no path, the shipped model."""
    return _shipped() if path is None else LanguageModel(_open(Path(path)))


@cache
def _shipped() -> LanguageModel:
    return LanguageModel(_open(SHIPPED))


def _open(path: Path) -> Backend:
    try:
        with path.open("rb") as file:
            binary = file.read(len(_KENLM_MAGIC)) == _KENLM_MAGIC
    except OSError as error:
        raise InputError(f"cannot read the language model: {error.strerror}", path) from error
    if binary:
        return _open_binary(path)
    # kenlm trusts the header, and crashes the process on a negative count.
    if has_sound_header(read_lines(path), path.stat().st_size):
        with suppress(ImportError, OSError, UnicodeError):
            return Kenlm(path)
    # kenlm is stricter than the format: it wants tabs, UTF-8 and an order from 2 to 6.
    # Our own file needs none of the checks on users' text, which would double the time to start.
    text = gzip.decompress(path.read_bytes()).decode() if path == SHIPPED else read_text(path)
    return Tables(parse_arpa(text, path))


def _open_binary(path: Path) -> Backend:
    try:
        return Kenlm(path)
    except ImportError as error:
        raise ModelError(
            f"{path} is a kenlm binary file, and kenlm is not installed. Give the ARPA file"
            " that it was built from, or install kenlm (Python 3.12 or older)."
        ) from error
    except (OSError, UnicodeError) as error:
        cause = "it is damaged, or was built by another version or on another kind of machine"
        raise ModelError(f"kenlm cannot open {path}: {cause}") from error
