"""The pixels of an item's images, decoded once when several stages share a process."""

from foxing.document.blobs import open_blob
from foxing.document.images import MAX_MEGAPIXELS, DecodedPage, decode_page
from foxing.v1.item_pb2 import Blob

_handed_on: dict[str, DecodedPage] = {}


def hand_on(image: Blob, page: DecodedPage) -> None:
    """Keep the latest page, for the next stage in this process."""
    _handed_on.clear()
    _handed_on[image.digest] = page


def page_of(image: Blob, max_megapixels: float = MAX_MEGAPIXELS) -> DecodedPage:
    if page := _handed_on.pop(image.digest, None):
        return page
    with open_blob(image) as file:
        return decode_page(file, max_megapixels=max_megapixels)
