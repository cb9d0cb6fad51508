"""`foxing train corrector`: a corrector that knows one collection's words and misreadings."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foxing.align.aligner import align
from foxing.api.paths import Paths, paths_of
from foxing.correct.channel.adapt import adapted_chances, adapted_language
from foxing.correct.channel.mender import THRESHOLD, Mender
from foxing.correct.corrector import CannotCorrect
from foxing.document.confusions import ConfusionModel
from foxing.document.corrections import changed_text
from foxing.document.formats.plain import read_text_file
from foxing.document.scores import edit_count
from foxing.errors import BadItem, WrongCall, writing_to
from foxing.ingest.choices import Choices
from foxing.ingest.discovery import items_of, needs_reading
from foxing.ingest.folders import References, arrivals_in
from foxing.ingest.texts import read_text
from foxing.language.choice import language_for
from foxing.language.counting import Counts
from foxing.language.misreadings import arrays_of, chances_in
from foxing.language.model import WORD, LanguageModel
from foxing.language.plain import PlainText
from foxing.language.stored import Arrays, packed
from foxing.runtime.files import write_whole
from foxing.score.scorer import score
from foxing.v1.item_pb2 import Item

log = logging.getLogger(__name__)

#: A first pass over more OCR than this would take long and teach little more.
MOST_CHARACTERS = 5_000_000
_PROFILE = "historical"
_THRESHOLDS = (0.6, 0.7, 0.8, 0.9)
_HELD_BACK_ONE_IN = 5


class Page(NamedTuple):
    ocr: str
    reference: str = ""


@dataclass(frozen=True)
class CorrectorReport:
    model: str
    language: str
    pages: int
    transcribed_pages: int
    threshold: float
    #: Transcribed pages that chose the threshold, before they too were learnt from.
    held_back_pages: int
    #: Their character errors: as read, after the shipped corrector, and after the new one.
    errors_as_read: int
    errors_shipped: int
    errors_trained: int


def train_corrector(
    inputs: Paths,
    out: str | Path,
    *,
    lang: str = "",
    truth: str | Path | None = None,
    words: str | Path | None = None,
) -> CorrectorReport:
    """Do what `foxing train corrector` does; each keyword is the flag of the same name."""
    if Path(out).suffix != ".npz":
        raise WrongCall("--out: a corrector's file name ends in .npz.")
    listed = WORD.findall(PlainText(read_text_file(Path(words))).text) if words else []
    pages = _some(_pages_in(paths_of(inputs), Path(truth) if truth else None))
    if not pages:
        raise WrongCall("There is no text to learn from. For scans, give the text/ of their run.")
    if truth and not any(page.reference for page in pages):
        raise WrongCall(f"No file in {truth} has the name of an input.")
    arrays, report = trained(pages, lang, listed)
    with writing_to(out):
        write_whole(Path(out), packed(arrays))
    return replace(report, model=str(out))


def trained(
    pages: Sequence[Page], lang: str = "", listed: Sequence[str] = ()
) -> tuple[Arrays, CorrectorReport]:
    languages = [language_for(page.ocr, lang) for page in pages]
    language = language_for("", lang) or Counter(languages).most_common(1)[0][0]
    try:
        shipped = Mender.shipped(language)
    except CannotCorrect as error:
        raise WrongCall(f"A corrector cannot be trained: {error}.") from error
    pages = [page for page, own in zip(pages, languages, strict=True) if own == language]
    transcribed = [page for page in pages if page.reference]
    held_back = transcribed[_HELD_BACK_ONE_IN - 1 :: _HELD_BACK_ONE_IN]
    sure, doubtful, confusions = Counts(), Counts(), ConfusionModel()

    def learn(ocr: str, right: str, counts: Counts) -> None:
        counts.add(right)
        count_confusions(confusions, right, ocr)

    def arrays() -> Arrays:
        language_arrays = adapted_language(shipped.model, sure, doubtful, listed)
        return {**language_arrays, **arrays_of(adapted_chances(confusions))}

    for page in pages:
        if not page.reference:
            learn(page.ocr, changed_text(page.ocr, shipped.changes(page.ocr)), doubtful)
    for number, page in enumerate(transcribed, 1):
        if number % _HELD_BACK_ONE_IN:
            learn(*page, sure)
    errors = dict.fromkeys((THRESHOLD, *_THRESHOLDS), 0)
    if held_back:
        trial = arrays()
        errors = _errors_left(Mender(LanguageModel(trial), chances_in(trial)), held_back, errors)
        for page in held_back:
            learn(*page, sure)
    threshold = min(errors, key=errors.__getitem__)
    report = CorrectorReport(
        model="",
        language=language,
        pages=len(pages),
        transcribed_pages=len(transcribed),
        threshold=threshold,
        held_back_pages=len(held_back),
        errors_as_read=sum(_errors(page.reference, page.ocr) for page in held_back),
        errors_shipped=_errors_left(shipped, held_back, [THRESHOLD])[THRESHOLD],
        errors_trained=errors[threshold],
    )
    return {**arrays(), "threshold": np.array(threshold)}, report


def count_confusions(confusions: ConfusionModel, reference: str, ocr: str) -> None:
    alignment = align(reference, ocr, _PROFILE)
    confusions.add(alignment, score(alignment))


def _errors(reference: str, text: str) -> int:
    return edit_count(score(align(reference, text, _PROFILE)).characters)


def _errors_left(
    mender: Mender, pages: Sequence[Page], thresholds: Iterable[float]
) -> dict[float, int]:
    errors = dict.fromkeys(thresholds, 0)
    for ocr, reference in pages:
        changes = mender.changes(ocr, min(errors))
        for threshold in errors:
            sure = (change for change in changes if (change.confidence or 0) >= threshold)
            errors[threshold] += _errors(reference, changed_text(ocr, sure))
    return errors


def _pages_in(paths: Sequence[Path], truth: Path | None) -> Iterator[Page]:
    for path in (*paths, *filter(None, [truth])):
        if not path.exists():
            raise WrongCall(f"There is no {path}.")
    references = References(truth) if truth else None
    for path in paths:
        for arrival in arrivals_in(path, references, [truth] if truth else ()):
            for item in items_of(arrival, references, Choices(reread=False)):
                try:
                    if page := _page_of(item):
                        yield page
                except BadItem as error:
                    log.warning("Passed over %s: %s", item.name, error)


def _page_of(item: Item) -> Page | None:
    if item.HasField("failure"):
        raise BadItem(item.failure.message)
    if needs_reading(item) or not (ocr := read_text(item.source, item.scan).text).strip():
        return None
    return Page(ocr, read_text(item.truth, item.scan).text if item.HasField("truth") else "")


def _some(pages: Iterable[Page]) -> list[Page]:
    """All that are transcribed, and of the others an even spread within the limit."""
    transcribed, others, every, length = [], [], 1, 0
    for number, page in enumerate(pages):
        if page.reference:
            transcribed.append(page)
        elif number % every == 0:
            others.append(page)
            length += len(page.ocr)
            if length > MOST_CHARACTERS and len(others) > 1:
                others, every = others[::2], 2 * every
                length = sum(len(each.ocr) for each in others)
    return transcribed + others
