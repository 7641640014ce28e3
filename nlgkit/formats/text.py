"""The one place where users' text files are opened, within the limits on their size."""

from __future__ import annotations

import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO

from nlgkit.errors import InputError
from nlgkit.formats.decoding import LineDecoder, text_stream

PathLike = str | os.PathLike[str]

MAX_LINE = 1_000_000
# COCO's largest caption file is one line of about 90 million characters.
MAX_DOCUMENT = 150_000_000
# JSON values, XML tags or lines held at once: each costs far more memory than its characters.
MAX_PARTS = 6_000_000

_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|benchmark[\s>]|entries[\s>]|entry\s)")
_STRAIGHT = str.maketrans("‘’‚‛“”„‟\xa0", "''''\"\"\"\" ")


def read_lines(path: PathLike) -> Iterator[str]:
    """Each line without its line end, accents composed. `-` is standard input."""
    return map(compose, raw_lines(path))


def read_text(path: PathLike) -> str:
    """The whole file, with `\\n` between lines and accents composed."""
    return compose(join_lines(raw_lines(path, MAX_DOCUMENT), path))


def compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def straighten(text: str) -> str:
    """Undo a word processor's curly quotes and no-break spaces."""
    return text.translate(_STRAIGHT)


def suffix(path: PathLike) -> str:
    """The lower-case suffix, looking through `.gz`."""
    name = os.fspath(path).lower().removesuffix(".gz")
    return os.path.splitext(name)[1]  # noqa: PTH122


def is_xml(first_line: str) -> bool:
    return bool(_XML.match(first_line))


def join_lines(lines: Iterable[str], path: PathLike) -> str:
    whole = io.StringIO(newline="")
    size = 0
    for number, line in enumerate(lines):
        size += len(line) + 1
        check_size(size, number, path)
        whole.write("\n" + line if number else line)
    return whole.getvalue()


def peek(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The first line that is not blank, and all the lines again: a pipe is read only once."""
    for blanks, line in enumerate(lines):
        if line.strip():
            return line, chain(("" for _ in range(blanks)), [line], lines)
    return "", iter(())


def check_size(characters: int, lines: int, path: PathLike) -> None:
    """For a file that is held whole."""
    if characters > MAX_DOCUMENT or lines > MAX_PARTS:
        cause = (
            f"the file has more than {MAX_DOCUMENT:,} characters or {MAX_PARTS:,} lines or cells"
        )
        raise InputError(cause, path)


def check_length(line: str, path: PathLike, number: int, limit: int = MAX_LINE) -> None:
    if len(line) > limit:
        raise InputError(f"the line is longer than {limit:,} characters", path, f"line {number}")


def raw_lines(path: PathLike, limit: int = MAX_LINE) -> Iterator[str]:
    """Decoded lines, not normalised: a file name inside one must keep its exact form."""
    try:
        with ExitStack() as stack:
            yield from _checked(_open(path, stack), path, limit)
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except IsADirectoryError:
        raise InputError("this is a folder, where a file is needed", path) from None
    except (EOFError, zlib.error):
        raise InputError("the gzip file is cut short or damaged", path) from None
    except UnicodeError as error:
        raise InputError(f"the text is damaged ({error}); save it as UTF-8", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None


def _open(path: PathLike, stack: ExitStack) -> IO[str]:
    piped = os.fspath(path) == "-"
    stream = sys.stdin.buffer if piped else stack.enter_context(open(path, "rb"))  # noqa: PTH123, SIM115
    try:
        return text_stream(stream)
    except InputError as error:
        raise InputError(error.cause, path) from None


def _checked(stream: IO[str], path: PathLike, limit: int) -> Iterator[str]:
    decode, last_filled = LineDecoder(), 0
    for number, raw in enumerate(iter(lambda: stream.readline(limit + 3), ""), 1):
        line = raw.removesuffix("\n").removesuffix("\r")
        if len(line) > limit:
            check_length(line, path, number, limit)
        if line.strip():
            last_filled = number
        elif number - last_filled > MAX_LINE:
            raise InputError(f"more than {MAX_LINE:,} blank lines in a row", path, f"line {number}")
        try:
            yield line if line.isascii() and "\0" not in line else decode(line)
        except InputError as error:
            raise InputError(error.cause, path, f"line {number}") from None
