"""The openly licensed texts, in two parts that share nothing.

One part is counted into the language models. The other is misread, to train the networks, which
must see how those models score text that is new to them.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from PIL import Image

from foxing.document.formats.corpus import read_table

_NEWSEYE = "entities/hipe2022/newseye/{0}/HIPE-2022-v2.1-newseye-{1}-{0}.tsv"
_EUROPEANA = "entities/europeana/enp_{}.bio"
_COUNTED = {
    "en": ["entities/uner-en-ewt/en_ewt-ud-dev.iob2"],
    "fr": [_EUROPEANA.format("FR.bnf"), _NEWSEYE.format("fr", "dev")],
    "de": [
        *map(_EUROPEANA.format, ("DE.lft", "DE.onb", "DE.sbb")),
        _NEWSEYE.format("de", "dev2"),
    ],
}
_MISREAD = {"en": "entities/wikigold/wikigold.conll.txt", "fr": _NEWSEYE.format("fr", "dev2")}
_ARCHIVES = {"fraktur": "de", "roman-fr": "fr", "typed-fr": "fr"}
# These are the books of DTA19, from which HIPE-OCRepair draws its German test pages.
_TEST_BOOK = re.compile(r"\d{4}-[a-z]")
_LINES_A_PAGE = 25


class Sheet(NamedTuple):
    """A page's worth of right text."""

    language: str
    #: "fraktur", "roman-fr", "typed-fr", or "" for text that was never scanned.
    archive: str
    lines: list[str]
    images: Sequence[Image.Image]


def counted_text(data: Path, language: str) -> str:
    texts = [_corpus_text(data / path) for path in _COUNTED.get(language, ())]
    if language == "en":
        texts += [text for number, text in enumerate(_novels(data)) if number % 4]
    return "\n".join(texts)


def sheets(data: Path) -> Iterator[Sheet]:
    for archive, language in _ARCHIVES.items():
        yield from _scanned_sheets(data / "lines" / f"{archive}.zip", language)
    typed = [("en", text) for text in _novels(data)[::4]]
    typed += [(language, _corpus_text(data / path)) for language, path in _MISREAD.items()]
    for language, text in typed:
        lines = wrap(text, 60)
        for start in range(0, len(lines) - _LINES_A_PAGE, _LINES_A_PAGE):
            yield Sheet(language, "", lines[start : start + _LINES_A_PAGE], [])


def _scanned_sheets(path: Path, language: str) -> Iterator[Sheet]:
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith((".png", ".jpg")))
        for book, members in groupby(names, lambda name: name.split("/")[0]):
            if _TEST_BOOK.match(book):
                continue
            lines, images = [], []
            for member in members:
                line = archive.read(member[:-3] + "gt.txt").decode().strip()
                # These mark underlining and superscripts, and ~ handwriting.
                if "~" not in line:
                    lines.append(re.sub("[_^]", "", line))
                    images.append(Image.open(io.BytesIO(archive.read(member))))
            for start in range(0, len(lines) - 9, _LINES_A_PAGE):
                part = slice(start, start + _LINES_A_PAGE)
                yield Sheet(language, path.stem, lines[part], images[part])


def _novels(data: Path) -> list[str]:
    return [
        _untokenised(" ".join(row.split("\t")[0] for row in path.read_text("utf-8").splitlines()))
        for path in sorted((data / "events/litbank/events").glob("*.tsv"))
    ]


def _corpus_text(path: Path) -> str:
    articles = read_table(path).articles
    return _untokenised("\n".join(article.document().text for article in articles))


def _untokenised(text: str) -> str:
    text = re.sub(r"(?<=\w) ?¬\s*", "", text.replace("_", ""))
    text = re.sub(r" (?=[,.;:!?)”]|n['’]t\b|['’](s|d|ll|re|ve|m)\b)|(?<=[(“]) ", "", text)
    text = re.sub(r"\b([cdjlmnst]|qu) ?(['’]) (?=\w)", r"\1\2", text, flags=re.IGNORECASE)
    return " ".join(text.split())
