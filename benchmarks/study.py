"""Hamdi et al.'s experiments on WikiNEuRal: python -m benchmarks.study PART [--work DIR]

calibration  Tesseract's CER under the papers' conditions, on text that no other part uses
accuracy     the paper's Tables 2 to 4
speed        how much of a study's time goes on printing and damaging pages
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.measure import FOXING, measure, print_table
from benchmarks.study_corpora import CLASSIC, LANGUAGES, classic_taggers, split
from foxing.api.study import study
from foxing.report.study.results import Row, Study
from foxing.report.study.tables import points

ENGINES = {"tesseract": "Tesseract", "default": "Foxing"}
#: In English: Hamdi et al.'s Table 2, and Boros et al.'s figures for ACE 2005.
PAPERS_CER = {
    "LEV-0": 1.7,
    "BLEED-1": 1.8,
    "BLEED-2": 1.8,
    "BLUR-1": 6.3,
    "BLUR-2": 41.3,
    "CHAR-1": 3.6,
    "CHAR-2": 4.3,
    "PHANTOM-1": 1.7,
    "PHANTOM-2": 1.8,
    "LEV-MIX": 6.9,
    "BOROS-0": 0.83,
    "BOROS-CHAR": 4.1,
    "BOROS-BLEED": 1.34,
    "BOROS-BLUR": 7.28,
    "BOROS-PHANTOM": 0.95,
    "BOROS-ALL": 14.81,
}


def calibration(work: Path, workers: int | None) -> None:
    result = study(
        split("en", work)["calibration"],
        work / "calibration",
        lang="en",
        conditions="hamdi,boros",
        engines=["tesseract"],
        images=False,
        workers=workers,
    )
    print_table(
        ["Condition", "Effects", "CER %", "In the paper"],
        [
            (row.condition, f"`{made.effects}`" if made.effects else "none", points(row.cer), cer)
            for made, row, cer in zip(
                result.conditions, result.rows, PAPERS_CER.values(), strict=True
            )
        ],
    )


def accuracy(work: Path, workers: int | None) -> None:
    studies = {
        language: study(
            split(language, work)["test"],
            work / f"study-{language}",
            lang=language,
            engines=list(ENGINES),
            extractors=["default"],
            entity_models=classic_taggers(language, work),
            images=False,
            workers=workers,
        )
        for language in LANGUAGES
    }
    assert not any(result.failures for result in studies.values())
    losses_at_mix(studies)
    for engine in ENGINES:
        error_rates(studies, engine)
    clean_scores(studies)
    for language, result in studies.items():
        noisy_scores(language, result)


def row_of(result: Study, condition: str, engine: str, extractor: str) -> Row:
    rows = result.clean if condition == "clean" else result.rows
    engine = "" if condition == "clean" else engine
    key = condition, engine, extractor
    return next(row for row in rows if (row.condition, row.engine, row.extractor) == key)


def losses_at_mix(studies: dict[str, Study]) -> None:
    def cell(row: Row) -> str:
        low, high = map(points, row.delta_interval)
        return f"{points(row.f1)}, δ {points(row.delta)} ({low} to {high})"

    print_table(
        ["F1 at LEV-MIX", *studies],
        [
            (
                f"{name}, {tagger.replace('default', 'shipped model')}",
                *(cell(row_of(each, "LEV-MIX", engine, tagger)) for each in studies.values()),
            )
            for engine, name in ENGINES.items()
            for tagger in ("crf", "blstm-cnn-crf", "default")
        ],
    )


def error_rates(studies: dict[str, Study], engine: str) -> None:
    rows = []
    for condition in studies["en"].conditions:
        own = [row_of(result, condition.name, engine, "default") for result in studies.values()]
        rows.append([condition.name, *(points(f) for r in own for f in (r.cer, r.wer, r.damaged))])
    rates = "CER", "WER", "damaged"
    print_table([ENGINES[engine], *(f"{each} {rate}" for each in studies for rate in rates)], rows)


def clean_scores(studies: dict[str, Study]) -> None:
    rows = []
    for tagger in (*CLASSIC, "default"):
        own = [row_of(result, "clean", "", tagger) for result in studies.values()]
        figures = (points(f) for r in own for f in (r.precision, r.recall, r.f1))
        rows.append([tagger.replace("default", "shipped"), *figures])
    print_table(
        ["Clean", *(f"{each} {rate}" for each in studies for rate in ("P", "R", "F1"))], rows
    )


def noisy_scores(language: str, result: Study) -> None:
    def f1(condition: str, engine: str, taggers: tuple[str, ...]) -> list[float]:
        return [row_of(result, condition, engine, tagger).f1 for tagger in taggers]

    best, shipped = max(f1("clean", "", CLASSIC)), f1("clean", "", ("default",))[0]
    rows = []
    for name in ("clean", *(condition.name for condition in result.conditions)):
        classic, ours = f1(name, "tesseract", CLASSIC), max(f1(name, "default", CLASSIC))
        on_tesseract, on_ours = (f1(name, engine, ("default",))[0] for engine in ENGINES)
        figures = *classic, best - max(classic), on_tesseract, ours, on_ours, shipped - on_ours
        rows.append([name, *map(points, figures)])
    heads = [*CLASSIC, "δ of the best", "shipped", "Foxing, best classic", "Foxing, shipped", "δ"]
    print_table([language, *heads], rows)


def speed(work: Path, workers: int | None) -> None:
    corpus, rows = split("en", work)["calibration"], []
    for conditions, limit in ("hamdi", 1500), ("LEV-MIX", 3000):
        with tempfile.TemporaryDirectory() as out:
            flags = "--lang=en", f"--limit={limit}", f"--conditions={conditions}", "--workers=1"
            whole = measure([*FOXING, "study", corpus, *flags, "--out", out]).cpu_seconds
            result = json.loads(Path(out, "study.json").read_text())
        parts = [result["cpu_seconds"][part] for part in ("render", "degrade", "images")]
        shares = [f"{seconds / whole:.1%}" for seconds in (*parts, sum(parts))]
        rows.append([conditions, result["pages"], f"{whole:.1f}", *shares])
    shares = ["Printing", "Degrading", "Writing the images", "Together"]
    print_table(["Conditions", "Pages", "CPU seconds", *shares], rows)


def main() -> None:
    parts = {part.__name__: part for part in (calibration, accuracy, speed)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--work", type=Path, help="keeps the models and pages, so as to resume")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[arguments.part](arguments.work or Path(scratch), arguments.workers)


if __name__ == "__main__":
    main()
