"""The benchmark's scans, their references, and the Tesseract models that suit them."""

from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from benchmarks.measure import corpora
from foxing.document.formats import read_document
from foxing.document.profiles import profile_named

_IMAGE_SUFFIXES = (".jpg", ".png", ".tif", ".tiff")
# By the start of a page's path. `python -m benchmarks.recognition --choose-models` shows why.
_TESSERACT_MODELS = {
    "argus-fr-periodical": "fra",
    "ehri-pages/czech": "ces",
    "ehri-pages/danish": "dan",
    "ehri-pages/english": "eng",
    "ehri-pages/german": "deu",
    "ehri-pages/slovak": "slk",
    "fondue-en": "eng",
    "nubis-fr": "fra",
    "nzz-de-newspaper": "Fraktur",
    "ocrd-de/bebel": "deu",
    "ocrd-de": "Fraktur",
    "oldbooks-en": "eng",
    "tapuscorpus": "fra",
}


class Page(NamedTuple):
    image: Path
    #: The path below the folder of pages, less its suffix.
    name: str
    reference: str

    @property
    def collection(self) -> str:
        return self.name.split("/")[0]

    @property
    def tesseract_model(self) -> str:
        return next(m for start, m in _TESSERACT_MODELS.items() if self.name.startswith(start))

    @property
    def is_fraktur(self) -> bool:
        return self.tesseract_model in ("Fraktur", "frk")

    def errors(self, output: str) -> tuple[int, int]:
        """Character edits and reference characters, under the `historical` profile."""
        profile = profile_named("historical")
        reference, read = (profile.characters(profile.fold(t)) for t in (self.reference, output))
        return Levenshtein.distance(reference, read), len(reference)


def benchmark_pages() -> list[Page]:
    folder, pages = corpora() / "pages", []
    for image in sorted(folder.rglob("*")):
        if image.suffix in _IMAGE_SUFFIXES:
            truth = next(p for p in map(image.with_suffix, (".xml", ".txt")) if p.exists())
            with truth.open("rb") as file:
                reference = read_document(file, truth.name).text
            name = image.relative_to(folder).with_suffix("").as_posix()
            pages.append(Page(image, name, reference))
    return pages
