import contextlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from foxing.document.images import decode_page, encode_losslessly
from foxing.errors import BadItem


def saved(image, image_format, **options):
    file = io.BytesIO()
    image.save(file, image_format, **options)
    file.seek(0)
    return file


def marked_page():
    """White, with a black block that only one orientation puts top left."""
    pixels = np.full((48, 96), 255, np.uint8)
    pixels[:16, :32] = 0
    return Image.fromarray(pixels)


def assert_is_the_marked_page(page):
    assert page.pixels.dtype == np.uint8
    assert np.abs(page.pixels.astype(int) - np.asarray(marked_page())).mean() < 2


@pytest.mark.parametrize("image_format", ["PNG", "TIFF", "JPEG2000"])
def test_sixteen_bit_grey_keeps_its_levels(image_format):
    image = Image.fromarray(np.array([[0x1000, 0x8000, 0xF000]], np.uint16))
    pixels = decode_page(saved(image, image_format)).pixels
    assert pixels[0].tolist() == pytest.approx([16, 128, 240], abs=1)


@pytest.mark.parametrize(
    ("white", "dtype"), [(4095, np.uint16), (255, np.uint16), (1.0, np.float32), (65535, np.int32)]
)
def test_other_depths_give_the_same_page(white, dtype):
    values = (np.asarray(marked_page()) / 255 * white).astype(dtype)
    assert_is_the_marked_page(decode_page(saved(Image.fromarray(values), "TIFF")))


@pytest.mark.parametrize(
    ("mode", "image_format", "options"),
    [
        ("CMYK", "JPEG", {}),
        ("CMYK", "TIFF", {}),
        ("P", "PNG", {}),
        ("P", "TIFF", {"compression": "tiff_lzw"}),
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "JPEG2000", {}),
        ("RGB", "TIFF", {"compression": "jpeg"}),
        ("LAB", "TIFF", {}),
        ("1", "TIFF", {"compression": "group4"}),
        ("1", "TIFF", {"compression": "group4", "tiffinfo": {262: 0}}),
        ("1", "PNG", {}),
    ],
)
def test_every_colour_mode_gives_the_same_page(mode, image_format, options):
    image = marked_page().convert("RGB").convert(mode)
    assert_is_the_marked_page(decode_page(saved(image, image_format, **options)))


def test_a_tiff_with_four_bits_a_pixel_is_read():
    # Two 4-bit pixels are saved as one of 8 bits, and the header is then put right.
    data = saved(Image.fromarray(np.array([[0x0F, 0x80]], np.uint8)), "TIFF").getvalue()
    for tag, kind, old, new in ((256, 4, 2, 4), (258, 3, 8, 4)):
        head = tag.to_bytes(2, "little") + bytes([kind, 0, 1, 0, 0, 0])
        assert head + bytes([old]) in data
        data = data.replace(head + bytes([old]), head + bytes([new]))
    assert decode_page(io.BytesIO(data)).pixels.tolist() == [[0, 255, 136, 0]]


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparent_ground_is_white(mode):
    ink = Image.new("RGBA", (96, 48), (0, 0, 0, 0))
    ink.paste((0, 0, 0, 255), (0, 0, 32, 16))
    assert_is_the_marked_page(decode_page(saved(ink.convert(mode), "PNG")))


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize(("orientation", "turn"), [(3, 180), (6, 90), (8, 270)])
def test_exif_rotation_is_applied_once(image_format, orientation, turn):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    file = saved(marked_page().rotate(turn, expand=True), image_format, exif=exif)
    assert_is_the_marked_page(decode_page(file))


@pytest.mark.parametrize(("stated", "read"), [(300, 300), (600, 600), (72, None), (None, None)])
@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "TIFF"])
def test_only_a_plausible_resolution_is_believed(image_format, stated, read):
    options = {"dpi": (stated, stated)} if stated else {}
    assert decode_page(saved(marked_page(), image_format, **options)).dpi == read


def test_an_oversized_image_is_refused_from_its_header():
    header_alone = io.BytesIO(saved(Image.new("L", (2000, 2000)), "PNG").getvalue()[:60])
    with pytest.raises(BadItem, match=r"2000 x 2000 .* limit of 1;.*--max-megapixels"):
        decode_page(header_alone, max_megapixels=1)


NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64), np.uint8))
FILES = [saved(NOISE, name).getvalue() for name in ("JPEG", "PNG", "TIFF", "JPEG2000")]


@given(st.sampled_from(FILES), st.floats(0, 0.95))
def test_a_truncated_image_is_never_taken_for_a_page(data, share):
    with pytest.raises(BadItem):
        decode_page(io.BytesIO(data[: int(len(data) * share)]))


@pytest.mark.filterwarnings("ignore")
@given(
    st.sampled_from(FILES), st.dictionaries(st.integers(0, 200), st.integers(0, 255), max_size=4)
)
def test_a_damaged_header_gives_a_page_or_a_bad_item(data, damage):
    damaged = bytes(damage.get(at, byte) for at, byte in enumerate(data))
    with contextlib.suppress(BadItem):
        assert decode_page(io.BytesIO(damaged), max_megapixels=1).pixels.ndim == 2


def test_the_lossless_form_decodes_to_the_same_pixels():
    pixels = np.asarray(NOISE)[:, :50]
    assert np.array_equal(decode_page(io.BytesIO(encode_losslessly(pixels))).pixels, pixels)
