"""What training with noise gains on a real engine's errors: python -m benchmarks.entity_noise"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

import foxing
from benchmarks.measure import print_table
from benchmarks.study_corpora import LANGUAGES, split
from foxing.document.confusions import ConfusionModel

SENTENCES_A_LANGUAGE = 1800
RECIPE = {"layers": 1, "frozen": True, "shrink": True, "epochs": 16, "patience": 16}
MODELS = {"without-noise": "No noise", "generic": "`generic`", "own": "The engine's own confusions"}


def read_damaged(language: str, part: str, work: Path, models: list[Path]) -> list:
    return foxing.study(
        work / f"{language}-{part}.conll",
        work / f"{language}-{part}",
        lang=language,
        conditions="LEV-MIX",
        engines=["tesseract"],
        entity_models=models,
        images=False,
        workers=1,
    ).rows


def own_confusions(work: Path) -> Path:
    """What Tesseract confuses in the calibration sentences of all the languages."""
    counts, occurrences = Counter(), Counter()
    for language in LANGUAGES:
        read_damaged(language, "calibration", work, [])
        saved = (
            work / f"{language}-calibration/noisy/LEV-MIX/tesseract/confusions.json"
        ).read_bytes()
        own_counts, own_occurrences = ConfusionModel.from_json(saved).folded(str)
        counts += own_counts
        occurrences += own_occurrences
    rows = [
        {"reference": printed, "output": read, "count": count, "occurrences": occurrences[printed]}
        for (printed, read), count in counts.items()
    ]
    path = work / "confusions.json"
    path.write_text(json.dumps(json.loads(saved) | {"confusions": rows}))
    return path


def train(name: str, work: Path) -> None:
    training, development = [], []
    for language in LANGUAGES:
        parts = split(language, work)
        sentences = parts["train"].read_text("utf-8").split("\n\n")[:SENTENCES_A_LANGUAGE]
        training.append(work / f"{language}-short.conll")
        training[-1].write_text("\n\n".join(sentences) + "\n", encoding="utf-8")
        development.append(parts["calibration"])
    noise = own_confusions(work) if name == "own" else name if name == "generic" else None
    foxing.train_entities(training, work / name, dev=development, noise=noise, **RECIPE)


def compare(work: Path) -> None:
    studies = [read_damaged(each, "test", work, [work / n for n in MODELS]) for each in LANGUAGES]
    by_model = {
        name: [r for rows in studies for r in rows if r.extractor == name] for name in MODELS
    }
    losses = {name: fmean(row.delta for row in rows) for name, rows in by_model.items()}
    print_table(
        [
            "Trained with",
            "Clean F1",
            *(f"Loss, {each}" for each in LANGUAGES),
            "Mean loss",
            "Ratio",
        ],
        [
            (
                MODELS[name],
                f"{100 * fmean(row.f1 + row.delta for row in rows):.1f}",
                *(f"{100 * row.delta:.1f}" for row in rows),
                f"{100 * losses[name]:.1f}",
                f"{losses[name] / losses['without-noise']:.2f}",
            )
            for name, rows in by_model.items()
        ],
    )
    print("CER:", ", ".join(f"{rows[0].cer:.1%}" for rows in studies))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, help="keeps the models and pages, so as to resume")
    with tempfile.TemporaryDirectory() as scratch:
        work = parser.parse_args().work or Path(scratch)
        for name in MODELS:
            if not (work / name / "foxing-model.json").exists():
                train(name, work)
        compare(work)


if __name__ == "__main__":
    main()
