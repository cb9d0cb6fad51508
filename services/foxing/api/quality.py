"""Quality without ground truth: estimates, the work list, and their calibration."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from foxing.api.paths import Paths, paths_of
from foxing.errors import WrongCall, writing_to
from foxing.quality.calibration import FEWEST_PAGES, Calibration, Curve, Observation
from foxing.quality.estimator import Estimator, curve_name, shipped_curve
from foxing.runtime.files import write_whole
from foxing.v1.item_pb2 import Item

#: Estimates are of errors that no convention of transcription explains.
PROFILE = "historical"


@dataclass(frozen=True)
class PageQuality:
    name: str
    #: None if the page has no text, or `note` says why.
    estimated_cer: float | None
    #: Its 90% interval.
    low: float | None
    high: float | None
    #: The character errors that reading it again should repair.
    gain: float
    language: str
    note: str

    @classmethod
    def of(cls, item: Item) -> "PageQuality":
        quality = item.quality
        known = item.HasField("estimated_cer")
        cer, low, high = (item.estimated_cer, quality.low, quality.high) if known else [None] * 3
        return cls(item.name, cer, low, high, quality.gain, quality.language, quality.note)


@dataclass(frozen=True)
class Recalibrated:
    #: An engine's name, or "existing" for OCR that came with the pages.
    source: str
    pages: int
    #: Mean absolute errors of the estimate. The second is of each page left out in turn.
    error_before: float
    error_after: float


def estimate_cer(
    path: str | Path, *, lang: str = "", calibration: str | Path | None = None
) -> list[PageQuality]:
    """For each page of any file that Foxing reads, from its text alone."""
    from foxing.api.pages import read_file
    from foxing.ingest.arrival import printable
    from foxing.ingest.folders import STATE_FOLDER, arrivals_in

    if Path(path, STATE_FOLDER).is_dir():
        raise WrongCall(f"{path} is a run, which has its estimates: see `foxing quality worklist`.")
    estimate = Estimator(calibration)
    files = [each.path for each in arrivals_in(Path(path))] if Path(path).is_dir() else [path]
    found = []
    for file in filter(None, files):
        pages = read_file(file, lang=lang)
        for number, page in enumerate(pages, 1):
            item = Item(name=printable(file) + (f"#{number}" if len(pages) > 1 else ""))
            estimate(page, lang).put_on(item)
            found.append(PageQuality.of(item))
    return found


def work_list(run: str | Path, *, above: float = 0) -> list[PageQuality]:
    """A run's pages with an estimated CER above `above`, those with most to gain first.

    Pages with text that could not be judged come last.
    """
    from foxing.api.run_folder import stored_items

    pages = map(PageQuality.of, stored_items(run))
    listed = [p for p in pages if (p.note if p.estimated_cer is None else p.estimated_cer > above)]
    return sorted(listed, key=lambda page: (-page.gain, -(page.estimated_cer or 0)))


def calibrate(runs: Paths, out: str | Path) -> list[Recalibrated]:
    """Write a calibration from the pages that had a reference in these runs."""
    from foxing.api.run_folder import stored_items

    if Path(out).suffix != ".json":
        raise WrongCall("--out: a calibration's file name ends in .json.")
    observations: defaultdict[str, list[Observation]] = defaultdict(list)
    shipped: dict[str, Curve] = {}
    for run in paths_of(runs):
        for item in stored_items(run):
            if item.HasField("estimated_cer") and item.reference.text.strip():
                name = curve_name(item.quality)
                observations[name].append(_observation(item))
                shipped[name] = shipped_curve(item.quality)
    enough = {name: seen for name, seen in observations.items() if len(seen) >= FEWEST_PAGES}
    if not enough:
        raise WrongCall(
            f"A calibration needs {FEWEST_PAGES} pages from one source that have both an estimate "
            "and a reference. Give the run some references with --truth."
        )
    curves = {name: shipped[name].refitted(seen) for name, seen in enough.items()}
    with writing_to(out):
        write_whole(Path(out), Calibration.of(curves).to_json())
    return [_report(name, shipped[name], seen) for name, seen in sorted(enough.items())]


def _observation(item: Item) -> Observation:
    from foxing.align.aligner import align
    from foxing.document.corrections import original_text
    from foxing.document.scores import edit_count, reference_length
    from foxing.score.scorer import score

    counts = score(align(item.reference.text, original_text(item.document), PROFILE)).characters
    cer = min(edit_count(counts) / max(reference_length(counts), 1), 1)
    return Observation(item.quality.apparent_cer, item.quality.characters, cer)


def _report(name: str, shipped: Curve, seen: list[Observation]) -> Recalibrated:
    folds = min(len(seen), 20)
    before, after = [], []
    for fold in range(folds):
        curve = shipped.refitted([each for n, each in enumerate(seen) if n % folds != fold])
        for apparent, _, cer in seen[fold::folds]:
            before.append(abs(shipped.cer(apparent) - cer))
            after.append(abs(curve.cer(apparent) - cer))
    return Recalibrated(name, len(seen), fmean(before), fmean(after))
