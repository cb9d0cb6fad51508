"""Reads the manifests and collections of IIIF's Presentation API, versions 2 and 3.

Real documents bend the specification, most of all in giving one value for a list or a list for one
value, so every property is read through `_nodes` or `_text`, which never fail.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from foxing.document.dates import iso_date
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Canvas

Node = dict[str, Any]

_IMAGE_API = re.compile(r"ImageService(\d)|iiif\.io/api/image/(\d)|/image-api/(1)")
# What each version of the Image API calls the largest size. 2.1 added "max" beside "full".
_LARGEST = {"1": ("full",), "2": ("full", "max"), "3": ("max",)}


@dataclass(frozen=True)
class Page:
    #: The canvas's position from "0001"; a canvas's second image is "0001-2".
    number: str
    #: The image's addresses, best first. Empty for a canvas that has none.
    urls: tuple[str, ...]
    #: None where the image covers only a part of its canvas.
    canvas: Canvas | None = None
    #: The canvas's navDate, or else the manifest's.
    date: str = ""


@dataclass(frozen=True)
class Contents:
    pages: list[Page] = field(default_factory=list)
    #: A collection's manifests and collections.
    members: list[str] = field(default_factory=list)
    #: The navDate that the collection gives a member, by its address.
    dates: dict[str, str] = field(default_factory=dict)
    #: Where a collection in several parts goes on.
    continuation: str = ""


def read_contents(data: bytes) -> Contents:
    try:
        document = json.loads(data)
        kind = _kind(document) if isinstance(document, dict) else ""
        if kind == "Manifest":
            return Contents(pages=_pages(document))
        if kind == "Collection":
            following = _nodes(document, "first", "next")
            members = list(_members(document))
            return Contents(
                members=list(map(_address, members)),
                dates={_address(member): date for member in members if (date := _date(member))},
                continuation=_address(following[0]) if following else "",
            )
    except ValueError as error:
        raise BadItem(f"It is not JSON ({error}). Give the manifest's own address.") from None
    except RecursionError:
        raise BadItem("Its JSON is nested too deeply.") from None
    raise BadItem("It is neither a IIIF manifest nor a IIIF collection.")


def _members(collection: Node) -> Iterator[Node]:
    for member in _nodes(collection, "items", "members", "collections", "manifests"):
        # A collection may be written out within its parent, and then needs no address that works.
        embedded = list(_members(member)) if _kind(member) == "Collection" else []
        yield from embedded or filter(_address, [member])


def _pages(manifest: Node) -> list[Page]:
    # Further sequences are other orders of the same canvases.
    sequences = _nodes(manifest, "sequences")
    canvases = _nodes(sequences[0], "canvases") if sequences else _nodes(manifest, "items")
    if not canvases:
        raise BadItem("The manifest has no pages.")
    pages = []
    for position, canvas in enumerate(canvases, 1):
        images = [urls for body in _paintings(canvas) if (urls := _image_urls(body))]
        whole = _canvas(canvas) if len(images) == 1 and not _is_partly_painted(canvas) else None
        for index, urls in enumerate(images or [()], 1):
            number = f"{position:04d}" + (f"-{index}" if index > 1 else "")
            pages.append(Page(number, urls, whole, _date(canvas) or _date(manifest)))
    return pages


def _canvas(node: Node) -> Canvas:
    sides = (str(node.get(side)) for side in ("width", "height"))
    width, height = (int(side) if re.fullmatch("[0-9]{1,9}", side) else 0 for side in sides)
    return Canvas(id=_address(node), width=width, height=height)


def _date(node: Node) -> str:
    return iso_date(_text(node, "navDate"))


def _painting_annotations(canvas: Node) -> Iterator[Node]:
    annotations = [each for page in _nodes(canvas, "items") for each in _nodes(page, "items")]
    for annotation in _nodes(canvas, "images") + annotations:
        if "painting" in str(annotation.get("motivation", "painting")):
            yield annotation


def _paintings(canvas: Node) -> list[Node]:
    annotations = _painting_annotations(canvas)
    return [body for annotation in annotations for body in _nodes(annotation, "resource", "body")]


def _is_partly_painted(canvas: Node) -> bool:
    targets = [each.get("target") or each.get("on") for each in _painting_annotations(canvas)]
    regions = set(re.findall(r"xywh=(?:pixel:)?([\w:,.]+)", str(targets)))
    return bool(regions - {f"0,0,{canvas.get('width')},{canvas.get('height')}"})


def _image_urls(body: Node, region: str = "full", rotation: str = "0") -> tuple[str, ...]:
    if _kind(body) == "Choice":
        choices = (_image_urls(choice) for choice in _nodes(body, "default", "items", "item"))
        return next(filter(None, choices), ())
    if sources := _nodes(body, "source", "full"):
        for selector in _nodes(body, "selector"):
            region = _text(selector, "region") or region
            rotation = _text(selector, "rotation") or rotation
        return _image_urls(sources[0], region, rotation)
    if _kind(body) not in ("Image", ""):
        return ()

    # The service comes first: the image's own address is often a small copy, or leads nowhere.
    urls: list[str] = []
    for service in _nodes(body, "service"):
        declared = str([service.get(name) for name in ("type", "@type", "@context", "profile")])
        if (match := _IMAGE_API.search(declared)) and _address(service):
            version = match[match.lastindex or 0]
            base = _address(service).removesuffix("/info.json").rstrip("/")
            quality = "native" if version == "1" else "default"
            sizes = _LARGEST.get(version, ("max",))
            urls += (f"{base}/{region}/{size}/{rotation}/{quality}.jpg" for size in sizes)
            break
    return tuple(dict.fromkeys(filter(None, [*urls, _address(body)])))


def _nodes(node: Node, *names: str) -> list[Node]:
    """The objects under these properties. A bare string stands for an object with that id."""
    values = [node.get(name) for name in names]
    flat = [each for value in values for each in (value if isinstance(value, list) else [value])]
    objects = [{"id": each} if isinstance(each, str) else each for each in flat]
    return [each for each in objects if isinstance(each, dict)]


def _text(node: Node, *names: str) -> str:
    text = next((node[name] for name in names if isinstance(node.get(name), str)), "")
    # JSON can spell half of a surrogate pair, which no store would take.
    return text.strip().encode(errors="replace").decode()


def _address(node: Node) -> str:
    return _text(node, "id", "@id")


def _kind(node: Node) -> str:
    return _text(node, "type", "@type").rpartition(":")[2]
