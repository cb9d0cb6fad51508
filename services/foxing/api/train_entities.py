"""Trains an entity model on the user's corpora."""

import dataclasses
import math
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import foxing
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.document.formats.corpus import read_annotated, read_bytes
from foxing.errors import BadItem, WrongCall
from foxing.extract.trained import folder
from foxing.extract.training.noise import Noise
from foxing.extract.training.passages import Passage, Variation, cut, tag_set, tagged_words
from foxing.extract.training.recipe import Recipe
from foxing.extract.training.trainer import train

SYSTEMS = ("encoder", "crf", "blstm-crf", "blstm-cnn", "blstm-cnn-crf")
_HELD_BACK_SHARE = 0.1


def train_entities(
    corpora: Iterable[str | Path],
    out: str | Path,
    *,
    dev: Iterable[str | Path] = (),
    noise: str | Path | None = None,
    **recipe_options: Any,
) -> float:
    """Do what `foxing train entities` does. Returns the strict F1 on the development set."""
    out, recipe = Path(out), Recipe(**recipe_options)
    files, dev_files = list(map(Path, corpora)), list(map(Path, dev))
    if recipe.system not in SYSTEMS:
        raise WrongCall(f"There is no system '{recipe.system}'. Systems: {', '.join(SYSTEMS)}.")
    if (
        out.exists()
        and not (out / folder.DESCRIPTION).exists()
        and (out.is_file() or any(out.iterdir()))
    ):
        raise WrongCall(f"{out} holds something other than an entity model. Give another --out.")
    vary = variation(noise)
    texts = [_documents(path, source) for source, path in enumerate(files)]
    if dev_files:
        held = [_documents(path, source) for source, path in enumerate(dev_files)]
    else:
        texts, held = map(list, zip(*map(_hold_back, texts), strict=True))
    training, development = _flat(texts), _flat(held)
    if len(tag_set(training)) == 1 or not development:
        raise BadItem("The corpora hold no tagged entities, or too little text to hold some back.")

    out.mkdir(parents=True, exist_ok=True)
    # A run that fails leaves an earlier model as it was.
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".training-") as scratch:
        f1 = train(recipe, training, development, vary, Path(scratch))
        facts = {
            "Trained on": f"{_names(files)}: {sum(len(p.words) for p in training):,} words",
            "Development set": _names(dev_files) or "the last tenth of each corpus",
            "Strict F1 on it": f"{f1:.3f}. Training chose by this set, so expect less elsewhere.",
            "Tags": ", ".join(tag_set(training)),
            "Noise": Path(noise).name if noise else "none",
            **dataclasses.asdict(recipe),
        }
        (Path(scratch) / folder.CARD).write_text(_card(out, facts), encoding="utf-8")
        for file in Path(scratch).iterdir():
            file.replace(out / file.name)
    return f1


def variation(noise: str | Path | None) -> Variation:
    """`noise` is "generic", or a run's confusions.json."""
    if not noise:
        return lambda passage, _: passage
    return Noise(
        ConfusionModel.from_json(read_bytes(GENERIC if noise == "generic" else Path(noise)))
    )


def _documents(path: Path, source: int) -> list[list[Passage]]:
    return [list(cut(tagged_words(document, source))) for document in read_annotated(path)]


def _hold_back(documents: list[list[Passage]]) -> tuple[list[list[Passage]], list[list[Passage]]]:
    """Whole documents, unless the corpus marks too few."""
    if len(documents) < 1 / _HELD_BACK_SHARE:
        documents = [[passage] for document in documents for passage in document]
    kept = max(math.floor(len(documents) * (1 - _HELD_BACK_SHARE)), 1)
    return documents[:kept], documents[kept:]


def _flat(corpora: Sequence[list[list[Passage]]]) -> list[Passage]:
    return [passage for corpus in corpora for document in corpus for passage in document]


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths)


def _card(out: Path, facts: dict[str, object]) -> str:
    rows = "".join(f"| {name[0].upper()}{name[1:]} | {value} |\n" for name, value in facts.items())
    return (
        f"# {out.resolve().name}\n\nAn entity model, trained by Foxing {foxing.__version__}. The "
        f"licences of its corpora and its encoder bind it.\n\n| | |\n|---|---|\n{rows}"
    )
