"""What training an entity model and training an event model share."""

import dataclasses
import math
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import foxing
from foxing.document.channel import Channel
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.document.formats.plain import read_file
from foxing.errors import BadItem, WrongCall
from foxing.extract.trained.folder import CARD
from foxing.extract.trained.spelling import modern
from foxing.extract.training.noise import Noise
from foxing.extract.training.passages import Passage, Variation, cut, tag_set, tagged_words
from foxing.extract.training.recipe import Recipe
from foxing.language.misreadings import shipped_chances
from foxing.v1.document_pb2 import Document

#: Each file's documents, whose entities are what the model is to tag.
Corpora = Mapping[Path, Sequence[Document]]
#: Takes the training and the development passages, writes a folder, and returns the F1.
Trainer = Callable[[Recipe, Sequence[Passage], Sequence[Passage], Variation, Path], float]

_HELD_BACK_SHARE = 0.1


class ModelKind(NamedTuple):
    name: str
    #: What its corpora must hold.
    marks: str
    systems: Sequence[str]
    #: The file that makes a folder such a model.
    description: str

    def check(self, recipe: Recipe, out: Path) -> None:
        if recipe.system not in self.systems:
            known = ", ".join(self.systems)
            raise WrongCall(f"There is no system '{recipe.system}'. Systems: {known}.")
        is_model = (out / self.description).exists()
        if out.exists() and not is_model and (out.is_file() or any(out.iterdir())):
            raise WrongCall(
                f"{out} holds something other than an {self.name} model. Give another --out."
            )


def train_tagger(
    kind: ModelKind,
    trainer: Trainer,
    recipe: Recipe,
    corpora: Corpora,
    dev: Corpora,
    noise: str | Path | None,
    out: Path,
) -> float:
    """Writes the model with its card. Returns its strict F1 on the development set."""
    vary, texts, held = variation(noise), _passages(corpora), _passages(dev)
    if not dev:
        texts, held = map(list, zip(*map(_hold_back, texts), strict=True))
    training, development = _flat(texts), _flat(held)
    if len(tag_set(training)) == 1 or not development:
        raise BadItem(f"The corpora hold no {kind.marks}, or too little text to hold some back.")

    out.mkdir(parents=True, exist_ok=True)
    # A run that fails leaves an earlier model as it was.
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".training-") as scratch:
        f1 = trainer(recipe, training, development, vary, Path(scratch))
        facts = {
            "Trained on": f"{_names(corpora)}: {sum(len(p.words) for p in training):,} words",
            "Development set": _names(dev) or "the last tenth of each corpus",
            "Strict F1 on it": f"{f1:.3f}. Training chose by this set, so expect less elsewhere.",
            "Tags": ", ".join(tag_set(training)),
            "Noise": Path(noise).name if noise else "none",
            **dataclasses.asdict(recipe),
        }
        (Path(scratch) / CARD).write_text(_card(out, kind.name, facts), encoding="utf-8")
        for file in Path(scratch).iterdir():
            file.replace(out / file.name)
    return f1


def variation(noise: str | Path | None) -> Variation:
    """`noise` is "generic", or a run's confusions.json."""
    if not noise:
        return Variation()
    path = GENERIC if noise == "generic" else Path(noise)
    model = ConfusionModel.from_json(read_file(path))
    if not model.counts:
        raise WrongCall("The confusion model holds no errors to learn from.")
    chances = Channel(model, modern).chances
    if noise == "generic":
        errors = Noise(shipped_chances() | chances, stray_share=0.4)
    else:
        errors = Noise(chances, stray_share=0.22)
    return Variation(misread=errors, chances=errors.chances)


def _passages(corpora: Corpora) -> list[list[list[Passage]]]:
    return [
        [list(cut(tagged_words(document, source))) for document in documents]
        for source, documents in enumerate(corpora.values())
    ]


def _hold_back(documents: list[list[Passage]]) -> tuple[list[list[Passage]], list[list[Passage]]]:
    """Whole documents, unless the corpus marks too few."""
    if len(documents) < 1 / _HELD_BACK_SHARE:
        documents = [[passage] for document in documents for passage in document]
    kept = max(math.floor(len(documents) * (1 - _HELD_BACK_SHARE)), 1)
    return documents[:kept], documents[kept:]


def _flat(corpora: Sequence[list[list[Passage]]]) -> list[Passage]:
    return [passage for corpus in corpora for document in corpus for passage in document]


def _names(paths: Iterable[Path]) -> str:
    return ", ".join(path.name for path in paths)


def _card(out: Path, kind: str, facts: dict[str, object]) -> str:
    rows = "".join(f"| {name[0].upper()}{name[1:]} | {value} |\n" for name, value in facts.items())
    return (
        f"# {out.resolve().name}\n\nAn {kind} model, trained by Foxing {foxing.__version__}. The "
        f"licences of its corpora and its encoder bind it.\n\n| | |\n|---|---|\n{rows}"
    )
