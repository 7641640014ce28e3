"""The one place where users' text files are opened and decoded."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, Any

from nlgkit.errors import InputError

PathLike = str | os.PathLike[str]

MAX_LINE = 1_000_000
# COCO's largest caption file is one line of about 90 million characters.
MAX_DOCUMENT = 150_000_000
# JSON values, XML tags or lines held at once: each costs far more memory than its characters.
MAX_PARTS = 6_000_000

_HEAD = 1 << 16
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an Office document; save it as CSV or plain text",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text document; save it as plain text",
    b"\xff\xd8\xff": "a photo",
    b"\x89PNG": "a picture",
}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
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
        cause = f"the file has more than {MAX_DOCUMENT:,} characters or {MAX_PARTS:,} lines"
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


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were already taken from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _open(path: PathLike, stack: ExitStack) -> IO[str]:
    stream: Any = (
        sys.stdin.buffer if os.fspath(path) == "-" else stack.enter_context(open(path, "rb"))  # noqa: PTH123, SIM115
    )
    head = stream.read(_HEAD)
    if head.startswith(b"\x1f\x8b"):
        import gzip

        stream = gzip.GzipFile(fileobj=io.BufferedReader(_Rewound(head, stream)))
        head = stream.read(_HEAD)
    for magic, what in _NOT_TEXT.items():
        if head.startswith(magic):
            raise InputError(f"not a text file: it is {what}", path)
    encoding = _encoding(head)
    sample = head.decode(encoding, "ignore")
    # One line end holds for the whole file, so a stray CR inside a text does not shift the rest.
    old_mac = sample.count("\r") - sample.count("\r\n") > sample.count("\n")
    return io.TextIOWrapper(
        io.BufferedReader(_Rewound(head, stream)),
        encoding=encoding,
        errors="surrogateescape" if encoding == "utf-8" else "strict",
        newline="\r" if old_mac and not sample.endswith("\n") else "\n",
    )


def _encoding(head: bytes) -> str:
    for bom, name in _BOMS:
        if head.startswith(bom):
            return name
    # Without a mark, UTF-16 shows as a zero in most odd bytes, or in most even ones.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _checked(stream: IO[str], path: PathLike, limit: int) -> Iterator[str]:
    utf8_seen = legacy_seen = False
    last_filled = 0
    for number, raw in enumerate(iter(lambda: stream.readline(limit + 3), ""), 1):
        line = raw.removesuffix("\n").removesuffix("\r")
        check_length(line, path, number, limit)
        if line.strip():
            last_filled = number
        elif number - last_filled > MAX_LINE:
            raise InputError(f"more than {MAX_LINE:,} blank lines in a row", path, f"line {number}")
        if "\0" in line:
            raise InputError("not a text file: it holds a zero byte", path, f"line {number}")
        if not line.isascii():
            legacy = bool(_STRAY_BYTE.search(line))
            legacy_seen |= legacy
            utf8_seen |= bool(_DECODED.search(line))
            if utf8_seen and legacy_seen:
                cause = "the file mixes UTF-8 with another encoding; save it again as UTF-8"
                raise InputError(cause, path, f"line {number}")
            # A mark starts a later line too where files were joined with `cat`.
            line = _windows(line, path, number) if legacy else line.lstrip("\ufeff")
        yield line


def _windows(line: str, path: PathLike, number: int) -> str:
    try:
        return line.encode("utf-8", "surrogateescape").decode("cp1252")
    except UnicodeDecodeError:
        cause = "the encoding is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8"
        raise InputError(cause, path, f"line {number}") from None
