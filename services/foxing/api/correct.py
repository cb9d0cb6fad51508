"""Post-correction of one file, for callers that want no output folder."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foxing.api.pages import read_file
from foxing.api.stages import correct_stage
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Request

log = logging.getLogger(__name__)


def corrected_pages(
    path: str | Path,
    *,
    lang: str = "",
    corrector: str | None = None,
    corrector_model: str | Path | None = None,
    corrector_options: Mapping[str, object] | None = None,
) -> list[Document]:
    """Each page of any file that Foxing reads, with its `corrections`."""
    stage = correct_stage(corrector, corrector_model, corrector_options).build()
    pages = []
    for page in read_file(path, lang=lang):
        item = Item(document=page, request=Request(language=lang))
        stage(item)
        for warning in item.document.warnings[len(page.warnings) :]:
            log.warning("%s: %s", Path(path).name, warning)
        pages.append(item.document)
    return pages


def correct_text(path: str | Path, **options: Any) -> str:
    """Do what `foxing correct` does; each keyword is the flag of the same name."""
    return joined(corrected_pages(path, **options))


def joined(pages: list[Document]) -> str:
    return "\n".join(page.text for page in pages if page.text)
