"""An item's line in items.jsonl."""

import msgspec

from foxing.v1.item_pb2 import Item


def record_line(item: Item) -> bytes:
    failed = item.HasField("failure")
    record = {
        "name": item.name,
        "status": "failed" if failed else "done",
        "error": item.failure.message if failed else None,
    }
    return msgspec.json.encode(record) + b"\n"
