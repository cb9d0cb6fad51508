"""What training with noise gains on a real engine's errors: python -m benchmarks.entity_noise"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import foxing
from benchmarks.measure import print_table
from benchmarks.study_corpora import LANGUAGES, split

SENTENCES_A_LANGUAGE = 1800
NOISES = {"without-noise": None, "with-noise": "generic"}


def train_both(work: Path) -> None:
    training, development = [], []
    for language in LANGUAGES:
        parts = split(language, work)
        sentences = parts["train"].read_text("utf-8").split("\n\n")[:SENTENCES_A_LANGUAGE]
        training.append(work / f"{language}-short.conll")
        training[-1].write_text("\n\n".join(sentences) + "\n", encoding="utf-8")
        development.append(parts["calibration"])
    for name, noise in NOISES.items():
        if not (work / name).exists():
            recipe = {"layers": 1, "frozen": True, "epochs": 4}
            foxing.train_entities(training, work / name, dev=development, noise=noise, **recipe)


def compare(work: Path) -> None:
    figures = {}
    for language in LANGUAGES:
        rows = foxing.study(
            work / f"{language}-test.conll",
            work / f"study-{language}",
            lang=language,
            conditions="LEV-MIX",
            engines=["tesseract"],
            entity_models=[work / name for name in NOISES],
            images=False,
            workers=1,
        ).rows
        by_model = {row.extractor: row for row in rows}
        scores = [by_model[name] for name in NOISES]
        figures[language] = [rows[0].cer, *(x for r in scores for x in (r.f1 + r.delta, r.delta))]
    figures["Mean"] = list(map(fmean, zip(*figures.values(), strict=True)))
    print_table(
        ["", "CER %", "Trained without noise: clean F1", "Loss", "With noise: clean F1", "Loss"],
        [(name, *(f"{100 * each:.1f}" for each in row)) for name, row in figures.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, help="keeps the models and pages, so as to resume")
    with tempfile.TemporaryDirectory() as scratch:
        work = parser.parse_args().work or Path(scratch)
        train_both(work)
        compare(work)


if __name__ == "__main__":
    main()
