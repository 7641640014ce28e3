"""From bytes to text: gzip, the encoding and the line end, each told from the content."""

from __future__ import annotations

import codecs
import io
import re
from typing import IO, Any

from nlgkit.errors import InputError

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
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
# No Western word has so many accented letters in a row: this is Cyrillic, Greek or the like.
_OTHER_SCRIPT = re.compile("[\udcc0-\udcff]{5}")


def text_stream(stream: Any) -> IO[str]:
    """Bytes that are not UTF-8 come through escaped, for `LineDecoder`."""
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


class LineDecoder:
    """Windows-1252 may show only late in a long file, so it is told a line at a time."""

    def __init__(self) -> None:
        self._utf8_seen = self._legacy_seen = False

    def __call__(self, line: str) -> str:
        if "\0" in line:
            raise InputError("not a text file: it holds a zero byte")
        legacy = bool(_STRAY_BYTE.search(line))
        self._legacy_seen |= legacy
        self._utf8_seen |= bool(_DECODED.search(line))
        if self._utf8_seen and self._legacy_seen:
            raise InputError("the file mixes UTF-8 with another encoding; save it again as UTF-8")
        # A mark starts a later line too where files were joined with `cat`.
        return _windows(line) if legacy else line.lstrip("\ufeff")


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


def _windows(line: str) -> str:
    decoded = line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    if "\ufffd" in decoded or _OTHER_SCRIPT.search(line):
        raise InputError("the encoding is not UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return decoded
