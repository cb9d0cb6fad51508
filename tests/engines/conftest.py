import pytest

from foxing.align.aligner import align
from foxing.document.images import decode_page
from foxing.document.scores import error_rate
from foxing.recognize.engine import PageImage
from foxing.score.scorer import score
from tests.support.scripted import EXAMPLES


@pytest.fixture(scope="session")
def example():
    """An example page by name."""

    def load(name, language=""):
        with (EXAMPLES / f"{name}.jpg").open("rb") as file:
            return PageImage(decode_page(file).pixels, 200, language)

    return load


@pytest.fixture(scope="session")
def cer():
    """Of a text, against an example page's reference."""

    def measure(name, text):
        reference = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").strip()
        return error_rate(score(align(reference, text, "historical")).characters)

    return measure
