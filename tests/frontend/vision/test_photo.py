import contextlib
import io
import struct
import sys
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps
from sklearn.datasets import load_sample_image

from nlgkit.errors import InputError
from nlgkit.frontend.vision import photo as module
from nlgkit.frontend.vision.photo import WORKING_PIXELS, decode_photo, load_photo

pillow_heif.register_heif_opener()
CLEAN = Image.fromarray(load_sample_image("flower.jpg")).resize((96, 64))
GRAY = np.asarray(CLEAN.convert("L"))
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "HEIF"]


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **({"quality": 95} if format != "TIFF" else {}), **options)
    return file.getvalue()


def decoded(data):
    return decode_photo(io.BytesIO(data), "x")


def assert_shows(data, expected, within=5):
    photo = decoded(data)
    assert photo.size == expected.size
    assert photo.pixels.dtype == np.uint8
    assert np.abs(photo.pixels - np.asarray(expected.convert("RGB"), float)).mean() <= within


@pytest.mark.parametrize("format", FORMATS)
def test_every_format(format):
    assert_shows(saved(CLEAN, format), CLEAN)


@pytest.mark.parametrize(
    ("format", "mode"),
    [("JPEG", "L"), ("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "P"), ("PNG", "LA"), ("BMP", "1")],
)
def test_every_mode(format, mode):
    assert_shows(saved(CLEAN.convert(mode), format), CLEAN.convert(mode))


def test_lab():
    profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    lab = ImageCms.profileToProfile(CLEAN, *profiles, outputMode="LAB")
    assert_shows(saved(lab, "TIFF"), CLEAN)


@pytest.mark.parametrize(
    ("format", "levels"),
    [
        ("PNG", GRAY.astype(np.uint16) * 257),
        ("TIFF", (GRAY.astype(np.uint16) * 257).astype(">u2")),
        ("TIFF", GRAY.astype(np.uint16) * 16),
        ("TIFF", GRAY.astype(np.int32) * 257),
        ("TIFF", GRAY.astype(np.float32) / 255),
    ],
    ids=["16-bit", "big-endian", "12-bit", "32-bit", "float"],
)
def test_deep_gray_is_scaled_not_clipped(format, levels):
    assert_shows(saved(Image.fromarray(levels), format), Image.fromarray(GRAY), within=1)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_16_bit_colour(suffix):
    import cv2

    data = cv2.imencode(suffix, np.asarray(CLEAN, np.uint16)[..., ::-1] * 257)[1].tobytes()
    assert_shows(data, CLEAN, within=0)


@pytest.mark.parametrize("format", ["PNG", "WEBP", "TIFF", "GIF", "AVIF"])
def test_transparency_shows_white_not_the_hidden_pixels(format):
    cut, expected = CLEAN.convert("RGBA"), CLEAN.copy()
    cut.paste((200, 0, 0, 0), (0, 0, 48, 64))
    expected.paste("white", (0, 0, 48, 64))
    assert_shows(saved(cut, format), expected)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(format, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(saved(CLEAN, "PNG", exif=exif))))
    assert_shows(saved(CLEAN, format, exif=exif.tobytes()), upright)


def test_damaged_exif_is_passed_over():
    assert_shows(saved(CLEAN, "JPEG", exif=b"Exif\0\0MM\0*\xff\xff\xff\xff"), CLEAN)


@pytest.mark.parametrize("format", ["GIF", "TIFF", "MPO"])
def test_the_first_frame_stands_for_several(format):
    assert_shows(saved(CLEAN, format, save_all=True, append_images=[CLEAN.rotate(180)]), CLEAN)


def test_48_megapixels_are_never_decoded_whole(monkeypatch):
    sizes, to_rgb = [], module._to_rgb
    monkeypatch.setattr(
        module, "_to_rgb", lambda im, size: sizes.append(im.size) or to_rgb(im, size)
    )
    photo = decoded(saved(CLEAN.convert("L").resize((8000, 6000), 0), "JPEG"))
    assert sizes == [(1000, 750)]
    assert photo.size == (8000, 6000)
    assert photo.pixels[..., 0].size == pytest.approx(WORKING_PIXELS, rel=0.01)


def test_reducing_in_bands_equals_reducing_whole():
    large = CLEAN.resize((2700, 1800))
    pixels = decoded(saved(large, "BMP")).pixels
    assert np.array_equal(pixels, large.resize(pixels.shape[1::-1], Image.Resampling.HAMMING))


@pytest.mark.parametrize("size", [(11_000, 11_000), (30_000, 30_000), (1, 100_000_000)])
def test_a_png_past_the_limit_is_refused_by_its_header(size):
    data = bytearray(saved(CLEAN, "PNG"))
    data[16:24] = struct.pack(">II", *size)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match=r"the limit is (110,000,000|200,000 a side)"):
        decoded(bytes(data))


def test_a_jpeg_past_the_limit_is_refused_by_its_header():
    data = bytearray(saved(CLEAN, "JPEG"))
    frame = data.index(b"\xff\xc0")
    data[frame + 5 : frame + 9] = struct.pack(">HH", 30_000, 30_000)
    with pytest.raises(InputError, match="30,000 x 30,000 pixels; the limit is 250,000,000"):
        decoded(bytes(data))


@pytest.mark.parametrize("format", FORMATS)
def test_a_truncated_photo_is_refused(format):
    data = saved(CLEAN, format)
    with pytest.raises(InputError, match=r"x: is .*(truncated|damaged)"):
        decoded(data[: len(data) * 2 // 3])


def test_a_jpeg_whose_end_is_zeros_is_refused():
    """An interrupted download into a file of the full size."""
    data = saved(CLEAN, "JPEG")
    with pytest.raises(InputError, match="truncated"):
        decoded(data[: len(data) // 2].ljust(len(data), b"\0"))


def test_what_is_no_photo(tmp_path):
    with pytest.raises(InputError, match="is empty"):
        decoded(b"")
    with pytest.raises(InputError, match="is not a photo"):
        decoded(b"<html>Not found</html>")
    with pytest.raises(InputError, match=r"gone\.jpg: cannot be read"):
        load_photo(tmp_path / "gone.jpg")


def test_heic_without_the_extra_names_it(monkeypatch):
    data = saved(CLEAN, "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.delitem(Image.OPEN, "HEIF")
    monkeypatch.setattr(module, "_register_heic", module._register_heic.__wrapped__)
    with pytest.raises(InputError, match="extra 'heic'"):
        decoded(data)


@pytest.mark.parametrize("format", FORMATS)
def test_damaged_bytes_give_a_photo_or_our_error(format):
    clean = saved(CLEAN.resize((24, 16)), format)

    @given(st.dictionaries(st.integers(0, len(clean) - 1), st.integers(0, 255), max_size=4))
    def check(changes):
        data = bytes(changes.get(at, byte) for at, byte in enumerate(clean))
        with contextlib.suppress(InputError):
            assert decoded(data).pixels.shape[2] == 3

    check()
