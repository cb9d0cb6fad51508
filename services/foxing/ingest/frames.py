"""Which frames of a TIFF file are pages."""

import warnings
from pathlib import Path

from foxing.errors import BadItem

MAX_FRAMES = 10_000
_NEW_SUBFILE_TYPE = 254
# Thumbnails and the levels of a pyramid repeat a page; a mask is none.
_REDUCED_OR_MASK = 0b101
_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def page_frames(path: Path) -> list[int]:
    """From the headers alone. Where they break off, the last frame is one that will fail."""
    with path.open("rb") as file:
        if file.read(4) not in _SIGNATURES:
            return [0]
    from PIL import TiffImagePlugin

    frames: list[int] = []
    frame = 0
    try:
        with warnings.catch_warnings(action="ignore"), TiffImagePlugin.TiffImageFile(path) as tiff:
            for frame in range(MAX_FRAMES + 1):
                tiff.seek(frame)
                if not int(tiff.tag_v2.get(_NEW_SUBFILE_TYPE, 0)) & _REDUCED_OR_MASK:
                    frames.append(frame)
    except EOFError:
        return frames or [0]
    except Exception:  # Whatever a damaged header raises, decoding that frame will report it.
        return [*frames, frame]
    raise BadItem(f"it has over {MAX_FRAMES:,} frames; split it")
