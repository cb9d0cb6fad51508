"""WikiNEuRal, cut into parts that share no sentence, and the classic taggers trained on one."""

import gzip
from pathlib import Path

from benchmarks.measure import FOXING, corpora, measure

LANGUAGES = ("en", "nl", "es")
CLASSIC = ("crf", "blstm-crf", "blstm-cnn", "blstm-cnn-crf")
#: In tokens, from the start of the file.
PARTS = {"test": 15_000, "calibration": 3_000, "dev": 6_000, "train": 120_000}


def split(language: str, folder: Path) -> dict[str, Path]:
    files = {part: folder / f"{language}-{part}.conll" for part in PARTS}
    source = corpora() / "entities" / "wikineural" / f"{language}-val.conllu.gz"
    sentences = iter(dict.fromkeys(gzip.decompress(source.read_bytes()).decode().split("\n\n")))
    folder.mkdir(parents=True, exist_ok=True)
    for part, tokens in PARTS.items():
        taken = []
        while tokens > 0:
            taken.append(next(sentences))
            tokens -= len(taken[-1].splitlines())
        files[part].write_text("\n\n".join(taken) + "\n", encoding="utf-8")
    return files


def classic_taggers(language: str, folder: Path) -> list[Path]:
    """Trains those that the folder lacks."""
    parts = split(language, folder)
    models = [folder / language / system for system in CLASSIC]
    for model in models:
        if not (model / "foxing-model.json").exists():
            epochs = 6 if model.name == "crf" else 5
            flags = "--system", model.name, "--epochs", epochs, "--dev", parts["dev"]
            measure([*FOXING, "train", "entities", parts["train"], *flags, "--out", model])
    return models
