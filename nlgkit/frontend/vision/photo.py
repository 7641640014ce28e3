"""Decode a photo of any common format and mode into upright 8-bit RGB, and a network's input."""

from __future__ import annotations

import contextlib
import functools
import io
import math
import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, JpegImagePlugin, UnidentifiedImageError

from nlgkit.errors import InputError

Pixels = NDArray[np.uint8]

# Three times what the networks read, so that reducing loses nothing that they would see.
WORKING_PIXELS = 600_000
# A JPEG is decoded at up to an eighth of its size; the other formats must fit in memory whole.
MAX_JPEG_PIXELS = 250_000_000
MAX_PIXELS = 110_000_000
MAX_SIDE = 200_000  # a thin strip costs memory by its length, not by its pixels

_FORMATS = ("PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "HEIF")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: Pixels  # [height, width, 3], RGB, upright, perhaps reduced
    size: tuple[int, int]  # width and height of the upright original


def load_photo(path: str | os.PathLike[str]) -> Photo:
    with open_photo(path) as file:
        return decode_photo(file, path)


def open_photo(path: str | os.PathLike[str]) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from error


def decode_photo(file: BinaryIO, name: str | os.PathLike[str]) -> Photo:
    """Decode an open file; `name` is for messages."""
    # Pillow warns of damaged EXIF, which we pass over, and of sizes, which we limit ourselves.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        with _open(file) as image:
            return _decode(image)
    except InputError as error:
        raise InputError(error.cause, name) from None
    except Image.DecompressionBombError:
        raise InputError(f"is too large; the limit is {MAX_PIXELS:,} pixels", name) from None
    except MemoryError:
        raise InputError("is too large for the memory that is free", name) from None
    except Exception as error:  # each decoder has its own ways to fail on damaged bytes
        raise InputError(f"is a corrupt or truncated photo ({error})", name) from error


def _open(file: BinaryIO) -> Image.Image:
    """Read the header alone."""
    start = file.read(12)
    file.seek(0)
    if not start:
        raise InputError("is empty, not a photo")
    if start.startswith(b"\xff\xd8\xff"):
        # Image.open would refuse the 200-megapixel photos that phones take.
        image = JpegImagePlugin.JpegImageFile(file)
        if not _reaches_jpeg_end(file):
            raise InputError("is a truncated photo")
        return image
    heic = start[4:8] == b"ftyp" and start[8:] in _HEIC_BRANDS
    needs_extra = heic and not _register_heic()
    Image.init()
    try:
        return Image.open(file, formats=[name for name in _FORMATS if name in Image.OPEN])
    except UnidentifiedImageError:
        if needs_extra:
            raise InputError("is a HEIC photo; install nlgkit with the extra 'heic'") from None
        raise InputError(
            "is not a photo, or its header is damaged "
            "(we read JPEG, PNG, WebP, AVIF, TIFF, GIF, BMP and HEIC)"
        ) from None


def _reaches_jpeg_end(file: BinaryIO) -> bool:
    """Look past the header for the end marker: the decoder takes a tail of zeros for pixels."""
    last = b""
    while chunk := file.read(1 << 20):
        if b"\xff\xd9" in last + chunk:
            return True
        last = chunk[-1:]
    return False


@functools.cache
def _register_heic() -> bool:
    try:
        import pillow_heif
    except ImportError:
        return False
    pillow_heif.register_heif_opener()
    return True


def _decode(image: Image.Image) -> Photo:
    width, height = image.size
    limit = MAX_JPEG_PIXELS if image.format == "JPEG" else MAX_PIXELS
    if width * height > limit:
        raise InputError(f"has {width:,} x {height:,} pixels; the limit is {limit:,}")
    if max(width, height) > MAX_SIDE:
        raise InputError(f"has {width:,} x {height:,} pixels; the limit is {MAX_SIDE:,} a side")
    if image.format == "JPEG":
        image.draft(None, _working_size(width, height))
        image.load()
    else:
        image.load()
        width, height = image.size  # some decoders turn the photo upright themselves

    turn = None
    with contextlib.suppress(Exception):  # damaged EXIF is no reason to refuse good pixels
        turn = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    small = _to_rgb(image, _working_size(width, height))
    if turn is not None:
        small = small.transpose(turn)
        if turn.name not in ("FLIP_LEFT_RIGHT", "FLIP_TOP_BOTTOM", "ROTATE_180"):
            width, height = height, width
    return Photo(np.asarray(small), (width, height))


def _working_size(width: int, height: int) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(WORKING_PIXELS / (width * height)))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _to_rgb(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Convert and reduce in bands, so that a large photo is never in memory twice."""
    white = _white_level(image)
    rows = max(1, 4_000_000 // image.width)
    narrow = Image.new("RGB", (size[0], image.height))
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(image.height, top + rows)))
        if white is not None:
            levels = np.nan_to_num(np.asarray(band, np.float32)) * (255 / white)
            band = Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))
        elif band.has_transparency_data:
            band = Image.alpha_composite(
                Image.new("RGBA", band.size, "white"), band.convert("RGBA")
            )
        band = band.convert("RGB").resize((size[0], band.height), Image.Resampling.HAMMING)
        narrow.paste(band, (0, top))
    return narrow.resize(size, Image.Resampling.HAMMING)


def _white_level(image: Image.Image) -> float | None:
    """The value of white in a gray photo of more than 8 bits, which Pillow would clip."""
    if not image.mode.startswith(("I", "F")):
        return None
    # Files do not say their range: floats may end at 1, and 12-bit scans come as 16-bit files.
    brightest = float(np.nanmax(np.asarray(image)))
    return next((white for white in (1, 255, 4095, 65535) if brightest <= white), brightest)


# Pixels as both networks take them: resized to an area, and normalised as ImageNet was.


_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None] * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None] * 255
MAX_ASPECT = 8  # a longer strip is squeezed, or its short side would vanish


def grid_shape(pixels: Pixels, cells: int, least: int = 1) -> tuple[int, int]:
    """Rows and columns of about `cells` square cells, or of more to keep `least` on each side."""
    aspect = min(MAX_ASPECT, max(1 / MAX_ASPECT, pixels.shape[1] / pixels.shape[0]))
    cells = max(cells, round(least**2 * max(aspect, 1 / aspect)))
    return round(math.sqrt(cells / aspect)), round(math.sqrt(cells * aspect))


def to_tensor(pixels: Pixels, height: int, width: int) -> NDArray[np.float32]:
    resized = Image.fromarray(pixels).resize((width, height), Image.Resampling.BILINEAR)
    planes = np.asarray(resized).transpose(2, 0, 1).astype(np.float32, order="C")
    planes -= _MEAN
    planes /= _DEVIATION
    return planes[None]
