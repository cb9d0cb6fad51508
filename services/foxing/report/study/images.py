"""A study's pages and samples as PNG."""

import io
import zlib

import numpy as np
from numpy.typing import NDArray
from PIL import Image

# In stroke widths: about five lines of print.
_SAMPLE_WIDTH, _SAMPLE_HEIGHT = 260, 75


def png_of(pixels: NDArray[np.uint8], dpi: float) -> bytes:
    file = io.BytesIO()
    # Print is mostly runs of one grey, which this strategy packs fastest.
    Image.fromarray(pixels).save(
        file, "PNG", dpi=(dpi, dpi), compress_level=1, compress_type=zlib.Z_RLE
    )
    return file.getvalue()


def sample_of(pixels: NDArray[np.uint8], stroke: float) -> bytes:
    """The middle of the page."""
    height, width = pixels.shape
    rows, columns = round(_SAMPLE_HEIGHT * stroke), round(_SAMPLE_WIDTH * stroke)
    top, left = max(height - rows, 0) // 2, max(width - columns, 0) // 2
    file = io.BytesIO()
    Image.fromarray(pixels[top : top + rows, left : left + columns]).save(file, "PNG")
    return file.getvalue()
