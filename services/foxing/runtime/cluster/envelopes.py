"""Items as Kafka messages. Bulk goes to the blob store, so that every message is small."""

from google.protobuf.message import DecodeError

from foxing.document.blobs import blob_of_bytes
from foxing.errors import BadItem, FoxingError
from foxing.runtime.blob_store import BlobStore, blobs_in, source_digest
from foxing.runtime.stage import fail
from foxing.v1.item_pb2 import Cause, Envelope, Item

FORMAT = 1
#: Below this, carrying a blob costs less than a call to the store.
INLINE_BYTES = 32 * 1024
# Half of the megabyte that brokers accept by default.
_LARGEST_MESSAGE = 512 * 1024


class NotAnItem(Exception):
    """Something other than Foxing wrote this message."""


def seal(item: Item, blobs: BlobStore) -> bytes:
    blobs.offload(item, keep_inline=INLINE_BYTES)
    if item.ByteSize() <= _LARGEST_MESSAGE:
        return Envelope(format=FORMAT, item=item).SerializeToString()
    stored = blob_of_bytes(item.SerializeToString())
    blobs.put(stored, source_digest(item))
    label = Item(id=item.id, name=item.name, collection=item.collection, request=item.request)
    return Envelope(format=FORMAT, item=label, stored_item=stored).SerializeToString()


def unseal(message: bytes, blobs: BlobStore, stage: str) -> Item:
    """An item that cannot be had whole, or that names a local file, comes back failed."""
    try:
        envelope = Envelope.FromString(message)
    except DecodeError as error:
        raise NotAnItem from error
    item = envelope.item
    if not envelope.format or not item.id:
        raise NotAnItem
    if envelope.format > FORMAT:
        raise FoxingError(
            f"A message has format {envelope.format}, and this Foxing reads up to {FORMAT}. "
            "Upgrade this service; the message waits for it."
        )
    try:
        if envelope.HasField("stored_item"):
            item = Item.FromString(blobs.read(envelope.stored_item))
        if local := [blob for blob in blobs_in(item) if blob.HasField("path")]:
            for blob in local:
                blob.ClearField("path")
            raise BadItem("a message may not name a local file")
    except (BadItem, DecodeError) as error:
        fail(item, stage, Cause.CAUSE_BAD_INPUT, str(error))
    return item
