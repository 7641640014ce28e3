"""The one place where users' text files are opened and decoded, within the limits on size."""

from __future__ import annotations

import codecs
import io
import math
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from typing import IO, Any

from nlgkit.errors import InputError
from nlgkit.formats.given import Given

PathLike = str | os.PathLike[str]

MAX_LINE = 1_000_000
# COCO's largest caption file is one line of about 90 million characters.
MAX_DOCUMENT = 150_000_000
# JSON values, XML tags or lines held at once: each costs far more memory than its characters.
MAX_PARTS = 6_000_000

#: What a message calls each type of value.
TOML_TYPES: dict[type, str] = {
    str: "a text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}

_COMMENTS = 1_000  # lines, and characters in each
_STRAIGHT = str.maketrans("‘’‚‛“”„‟\xa0", "''''\"\"\"\" ")


def read_lines(path: PathLike) -> Iterator[str]:
    """Each line without its line end, accents composed. `-` is standard input."""
    return map(compose, raw_lines(path))


def read_text(path: PathLike) -> str:
    """The whole file, with `\\n` between lines and accents composed."""
    return compose(join_lines(raw_lines(path, MAX_DOCUMENT), path))


def compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def storable(text: str) -> str:
    """A file name that is not UTF-8 holds surrogates, which SQLite and TOML refuse."""
    return text.encode("utf-8", "backslashreplace").decode()


def read_toml(path: PathLike, what: str) -> dict[str, Any]:
    """`what` is the kind of file, for the message. A word processor may have curled the quotes."""
    import tomllib

    text = read_text(path)
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(straighten(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not {what}, which is TOML: {error}", path) from None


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


def is_stored(path: PathLike) -> bool:
    """Whether this is a workbook or Parquet, which a library reads."""
    return magic(path).startswith((b"PK\x03\x04", b"PAR1\x15"))


def magic(path: PathLike) -> bytes:
    # A pipe can be read only once, and `raw_lines` says why a file cannot be opened.
    if os.path.isfile(path):  # noqa: PTH113
        with suppress(OSError), open(path, "rb") as stream:  # noqa: PTH123
            return stream.read(5)
    return b""


def peek(lines: Iterator[str], comments: bool = False) -> tuple[str, Iterator[str]]:
    """The first line that is not blank, and all the lines again: a pipe is read only once.

    With `comments`, lines that start with `#` are looked past too, as far as a licence may go.
    """
    passed: list[str] = []
    for line in lines:
        is_comment = comments and line.lstrip().startswith("#") and len(passed) < _COMMENTS
        if line.strip() and not (is_comment and len(line) < _COMMENTS):
            return line, chain(passed, [line], lines)
        passed.append(line if is_comment else "")
    return "", iter(passed if comments else ())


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


# From bytes to lines

_NARROW = ("utf_8", "utf_16", "cp1252")
# UTF-16 without its mark. Any bytes at all would pass for it, so it is tried only among zeros.
_WIDE = ("utf_32", "utf_16", "utf_16_le", "utf_16_be")
_NAMES = {"utf_8": None, "utf_32": "UTF-32", "cp1252": "Windows-1252"}
_NAMES |= dict.fromkeys(_WIDE[1:], "UTF-16")
_BLOCK = 1 << 18
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or give the .xlsx file itself",
    b"\xd0\xcf\x11\xe0": "an old Office document; save it as .xlsx, CSV or plain text",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text document; save it as plain text",
    b"\xff\xd8\xff": "a photo",
    b"\x89PNG": "a picture",
    b"PAR1\x15": "a Parquet table, which is not read from a pipe or through gzip",
    **dict.fromkeys(
        (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"), "compressed, but not by gzip; unpack it"
    ),
}


def encoding_of(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # The library's own threshold and ranking refuse or misread short texts such as "£20-£25".
    tried = _WIDE if 4 * data.count(0) > len(data) else _NARROW
    found = from_bytes(data, cp_isolation=list(tried), threshold=math.inf)
    return min((match.encoding for match in found), key=lambda name: name == "cp1252", default=None)


def raw_lines(path: PathLike, limit: int = MAX_LINE) -> Generator[str]:
    """Decoded lines, not normalised: a file name inside one must keep its exact form."""
    try:
        with ExitStack() as stack:
            piped = os.fspath(path) == "-"
            binary = sys.stdin.buffer if piped else stack.enter_context(open(path, "rb"))  # noqa: PTH123
            blocks = _decoded(_blocks(binary, path), path)
            yield from _checked(_split(blocks, limit), path, limit)
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except IsADirectoryError:
        raise InputError("this is a folder, where a file is needed", path) from None
    except (EOFError, zlib.error):
        raise InputError("the gzip file is cut short or damaged", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None


def _blocks(stream: Any, path: PathLike) -> Iterator[bytes]:
    """The bytes, through gzip. A block ends with a whole character, so that it decodes alone."""
    head = stream.read(2)
    if head == b"\x1f\x8b":
        import gzip

        stream, head = gzip.GzipFile(fileobj=io.BufferedReader(_Rewound(head, stream))), b""
    block = bytearray(head + stream.read(_BLOCK))
    for magic, what in _NOT_TEXT.items():
        if block.startswith(magic):
            raise InputError(f"not a text file: it is {what}", path)
    if block[257:262] == b"ustar" and b"\0" in block[:257]:
        raise InputError("not a text file: it is a tar archive; unpack it", path)
    while block:
        while block[-1] > 127 and len(block) < 8 * _BLOCK and (more := stream.read(4)):
            block += more
        yield bytes(block)
        block = bytearray(stream.read(_BLOCK))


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


def _decoded(blocks: Iterator[bytes], path: PathLike) -> Iterator[str]:
    """The first block that is more than ASCII settles the encoding, however late it comes."""
    given = path if isinstance(path, Given) else Given("", "text")
    encoding, lines = given.option("encoding"), 1
    for block in blocks:
        if not encoding and block.isascii() and b"\0" not in block:
            lines += block.count(b"\n")
            yield block.decode()
            continue
        if not (encoding := encoding or encoding_of(block)):
            cause = "the text is damaged, or not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
            raise InputError(cause, path)
        given.reading.encoding = _NAMES.get(encoding, encoding)
        try:
            "".encode(encoding)  # refuses codecs that are no encodings, such as zip
            for text in codecs.iterdecode(chain([block], blocks), encoding):
                lines += text.count("\n")
                yield text
        except LookupError:
            raise InputError(f"there is no encoding {encoding!r}", path) from None
        except UnicodeError as error:
            lines += getattr(error, "object", b"").count(b"\n", 0, getattr(error, "start", 0))
            name = given.reading.encoding or "UTF-8"
            cause = f"the text is damaged, or not all in {name}; save it again as UTF-8"
            raise InputError(cause, path, f"line {lines}") from None


def _split(blocks: Iterator[str], limit: int) -> Iterator[str]:
    """One line end holds for the whole file, so a stray CR inside a text shifts nothing."""
    first = next(blocks, "")
    old_mac = first.count("\r") - first.count("\r\n") > first.count("\n")
    end = "\r" if old_mac and not first.endswith("\n") else "\n"
    begun: list[str] = []
    for block in chain([first], blocks):
        *lines, rest = block.split(end)
        if lines:
            lines[0], begun = "".join([*begun, lines[0]]), []
            yield from lines
        begun.append(rest)
        if sum(map(len, begun)) > limit + 1:
            break
    if any(begun):
        yield "".join(begun)


def _checked(lines: Iterator[str], path: PathLike, limit: int) -> Iterator[str]:
    last_filled = 0
    for number, raw in enumerate(lines, 1):
        # A byte order mark starts a later line too where files were joined with `cat`.
        line = raw.removesuffix("\r").lstrip("\ufeff")
        if len(line) > limit or len(raw) > limit + 1:
            raise _too_long(limit, path, number)
        if "\0" in line:
            raise InputError("not a text file: it holds a zero byte", path, f"line {number}")
        if line.strip():
            last_filled = number
        elif number - last_filled > MAX_LINE:
            raise InputError(f"more than {MAX_LINE:,} blank lines in a row", path, f"line {number}")
        yield line
