"""The one place where users' text files are opened and decoded, within the limits on size."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, Any

from nlgkit.errors import InputError

PathLike = str | os.PathLike[str]

MAX_LINE = 1_000_000
# COCO's largest caption file is one line of about 90 million characters.
MAX_DOCUMENT = 150_000_000
# JSON values, XML tags or lines held at once: each costs far more memory than its characters.
MAX_PARTS = 6_000_000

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
    start = r"\s*<(\?xml|!--|!DOCTYPE|benchmark[\s>]|entries[\s>]|entry\s)"
    return bool(re.match(start, first_line))


def peek(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The first line that is not blank, and all the lines again: a pipe is read only once."""
    for blanks, line in enumerate(lines):
        if line.strip():
            return line, chain(("" for _ in range(blanks)), [line], lines)
    return "", iter(())


def filled_lines(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The lines that are not blank, each with its place for messages."""
    return ((f"line {number}", line) for number, line in enumerate(lines, 1) if line.strip())


@contextmanager
def located(path: PathLike, place: str | None = None) -> Iterator[None]:
    """Gives an error the file and place that the code which raised it did not know."""
    try:
        yield
    except InputError as error:
        place = ", ".join(filter(None, (place, error.place))) or None
        raise InputError(error.cause, path, place) from None


# The limits


def join_lines(lines: Iterable[str], path: PathLike) -> str:
    whole = io.StringIO(newline="")
    size = 0
    for number, line in enumerate(lines):
        size += len(line) + 1
        check_size(size, number, path)
        whole.write("\n" + line if number else line)
    return whole.getvalue()


def short_lines(lines: Iterable[str], path: PathLike) -> Iterator[str]:
    """For a file that was opened as if it might be JSON, whose lines may be far longer."""
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise _too_long(MAX_LINE, path, number)
        yield line


def check_size(characters: int, lines: int, path: PathLike) -> None:
    """For a file that is held whole."""
    if characters > MAX_DOCUMENT or lines > MAX_PARTS:
        cause = (
            f"the file has more than {MAX_DOCUMENT:,} characters or {MAX_PARTS:,} lines or cells"
        )
        raise InputError(cause, path)


def _too_long(limit: int, path: PathLike, number: int) -> InputError:
    return InputError(f"the line is longer than {limit:,} characters", path, f"line {number}")


# From bytes to lines: gzip, the encoding and the line end are each told from the content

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
    b"PAR1\x15": "a Parquet table; save it as CSV or JSON Lines",
    **dict.fromkeys(
        (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"), "compressed, but not by gzip; unpack it"
    ),
}


def raw_lines(path: PathLike, limit: int = MAX_LINE) -> Iterator[str]:
    """Decoded lines, not normalised: a file name inside one must keep its exact form."""
    try:
        with ExitStack() as stack:
            piped = os.fspath(path) == "-"
            binary = sys.stdin.buffer if piped else stack.enter_context(open(path, "rb"))  # noqa: PTH123
            with located(path):
                stream = _text_stream(binary)
            yield from _checked(stream, path, limit)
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


def _text_stream(stream: Any) -> IO[str]:
    """Bytes that are not UTF-8 come through escaped, for `_LineDecoder`."""
    head = stream.read(_HEAD)
    if head.startswith(b"\x1f\x8b"):
        import gzip

        stream = gzip.GzipFile(fileobj=io.BufferedReader(_Rewound(head, stream)))
        head = stream.read(_HEAD)
    for magic, what in _NOT_TEXT.items():
        if head.startswith(magic):
            raise InputError(f"not a text file: it is {what}")
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        raise InputError("not a text file: it is a tar archive; unpack it")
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
    decode, last_filled = _LineDecoder(), 0
    for number, raw in enumerate(iter(lambda: stream.readline(limit + 3), ""), 1):
        line = raw.removesuffix("\n").removesuffix("\r")
        if len(line) > limit:
            raise _too_long(limit, path, number)
        if line.strip():
            last_filled = number
        elif number - last_filled > MAX_LINE:
            raise InputError(f"more than {MAX_LINE:,} blank lines in a row", path, f"line {number}")
        try:
            yield line if line.isascii() and "\0" not in line else decode(line)
        except InputError as error:
            raise InputError(error.cause, path, f"line {number}") from None


class _LineDecoder:
    """Windows-1252 may show only late in a long file, so it is told a line at a time."""

    def __init__(self) -> None:
        self._utf8_seen = self._legacy_seen = False

    def __call__(self, line: str) -> str:
        if "\0" in line:
            raise InputError("not a text file: it holds a zero byte")
        legacy = bool(re.search("[\udc80-\udcff]", line))
        self._legacy_seen |= legacy
        self._utf8_seen = self._utf8_seen or bool(re.search("[^\x00-\x7f\udc80-\udcff]", line))
        if self._utf8_seen and self._legacy_seen:
            raise InputError("the file mixes UTF-8 with another encoding; save it again as UTF-8")
        if not legacy:
            # A mark starts a later line too where files were joined with `cat`.
            return line.lstrip("\ufeff")
        decoded = line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
        # No Western word has so many accented letters in a row: this is Cyrillic, Greek or such.
        if "\ufffd" in decoded or re.search("[\udcc0-\udcff]{5}", line):
            raise InputError("the encoding is not UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
        return decoded
