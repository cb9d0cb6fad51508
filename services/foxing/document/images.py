"""Decodes a page image, however it was saved, to upright 8-bit grey on white."""

import contextlib
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from foxing.errors import BadItem

ASSUMED_DPI = 300.0
MAX_MEGAPIXELS = 200.0

# Pillow's other formats are no scans, and some of them start outside programs.
_FORMATS = ("JPEG", "PNG", "TIFF", "PPM", "JPEG2000", "BMP", "GIF", "WEBP")
# Cameras and converters write 1, 72 or 96 when they do not know.
_PLAUSIBLE_DPI = (100, 5000)
_WHITE_IS_ZERO = 0
#: What Pillow's readers raise on damaged files.
DECODING_ERRORS = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, struct.error)


@dataclass(frozen=True)
class DecodedPage:
    pixels: NDArray[np.uint8]
    #: None if the file states no plausible resolution.
    dpi: float | None


@dataclass(frozen=True)
class Header:
    #: Pillow's name for it.
    format: str
    dpi: float | None
    has_more_frames: bool


def lift_pillows_limit() -> None:
    """For processes that are Foxing's own, so that only the user's limit on pixels applies."""
    Image.MAX_IMAGE_PIXELS = None


def decode_page(
    file: BinaryIO, frame: int = 0, max_megapixels: float = MAX_MEGAPIXELS
) -> DecodedPage:
    with _opened(file, frame, max_megapixels) as image:
        # JPEG then skips the colour planes.
        image.draft("L", None)
        ImageOps.exif_transpose(image, in_place=True)
        return DecodedPage(_grey_pixels(image), _stated_dpi(image))


def read_header(file: BinaryIO, max_megapixels: float = MAX_MEGAPIXELS) -> Header:
    with _opened(file, 0, max_megapixels) as image:
        more = image.format == "TIFF" and getattr(image, "is_animated", False)
        return Header(image.format or "", _stated_dpi(image), more)


@contextlib.contextmanager
def _opened(file: BinaryIO, frame: int, max_megapixels: float) -> Iterator[Image.Image]:
    try:
        with Image.open(file, formats=_FORMATS) as image:
            image.seek(frame)
            refuse_oversized(image.width, image.height, max_megapixels)
            yield image
    except UnidentifiedImageError as error:
        raise BadItem(
            "it is not a readable JPEG, PNG, TIFF or JPEG 2000 image; its header may be damaged"
        ) from error
    except (*DECODING_ERRORS, Image.DecompressionBombError) as error:
        raise BadItem(f"the image is truncated or damaged ({error})") from error


def encode_losslessly(pixels: NDArray[np.uint8]) -> bytes:
    """As PGM, which costs nothing to write or read. The blob store compresses it."""
    height, width = pixels.shape
    return b"P5 %d %d 255\n" % (width, height) + pixels.tobytes()


def refuse_oversized(width: int, height: int, max_megapixels: float) -> None:
    megapixels = width * height / 1e6
    if megapixels > max_megapixels:
        raise BadItem(
            f"the image has {width} x {height} pixels ({megapixels:.1f} megapixels), "
            f"over the limit of {max_megapixels:g}; raise --max-megapixels to read it"
        )


def _stated_dpi(image: Image.Image) -> float | None:
    return plausible_dpi(float(image.info.get("dpi", (0, 0))[0]))


def plausible_dpi(dpi: float) -> float | None:
    low, high = _PLAUSIBLE_DPI
    # PNG stores dots a metre, so 300 comes back as 299.9994.
    return round(dpi, 1) if low <= round(dpi, 1) <= high else None


def _grey_pixels(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode == "F" or image.mode.startswith("I"):
        return _deep_grey_pixels(image)
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    if image.has_transparency_data:
        grey, opacity = image.convert("RGBA").convert("LA").split()
        paper = Image.new("L", image.size, 255)
        paper.paste(grey, mask=opacity)
        return np.asarray(paper)
    return np.asarray(image if image.mode == "L" else image.convert("L"))


def _deep_grey_pixels(image: Image.Image) -> NDArray[np.uint8]:
    """Pillow's own conversion clips at 255, which turns a 16-bit page white."""
    values = np.asarray(image)
    peak = values.max()
    # Scanners put 8 or 12 bits into 16 without saying so.
    white = next((top for top in (1, 255, 4095, 65535) if peak <= top), peak)
    scaled = np.multiply(values, 255 / white, dtype=np.float32)
    pixels: NDArray[np.uint8] = scaled.round(out=scaled).clip(0, 255, out=scaled).astype(np.uint8)
    tags = getattr(image, "tag_v2", {})
    if tags.get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO:
        return 255 - pixels
    return pixels
