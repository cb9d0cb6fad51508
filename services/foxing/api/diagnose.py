"""Why a model errs, from its training text and its errors."""

import dataclasses
import json
import logging
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from foxing.align.aligner import align
from foxing.api.compare import compared_items
from foxing.api.pages import read_file
from foxing.api.paths import Paths, paths_of
from foxing.document.profiles import DEFAULT_PROFILE
from foxing.errors import BadItem, WrongCall, writing_to
from foxing.ingest.arrival import printable
from foxing.ingest.pairs import texts_in
from foxing.runtime.files import write_whole
from foxing.score.diagnosis.analysis import Diagnosis, analyse
from foxing.score.diagnosis.page import diagnosis_page
from foxing.v1.item_pb2 import Item
from foxing.v1.score_pb2 import Alignment

log = logging.getLogger(__name__)

#: More parts than this are a corpus's pages or books, not sets to compare.
MAX_SETS = 12


def diagnose(
    training: Paths,
    *,
    truth: str | Path | None = None,
    output: str | Path | None = None,
    run: str | Path | None = None,
    out: str | Path | None = None,
    spacy: Mapping[str, str] | str | None = None,
) -> Diagnosis:
    """Do what `foxing diagnose` does; each keyword is the flag of the same name."""
    if (truth is None) != (output is None) or (truth and run):
        raise WrongCall("Give the model's errors either as --truth with --output, or as --run.")
    texts = {name: _text_of(files) for name, files in _training_sets(paths_of(training)).items()}
    for name, text in texts.items():
        if not any(map(str.isalpha, text)):
            raise WrongCall(f"The training set {name} has no text.")
    items: Iterable[Item] | None = None
    if truth and output:
        items = compared_items(Path(truth), Path(output), DEFAULT_PROFILE)
    elif run:
        from foxing.api.run_folder import stored_items

        items = stored_items(run)
    pipelines = {"": spacy} if isinstance(spacy, str) else spacy or {}
    diagnosis = analyse(texts, () if items is None else _alignments(items), pipelines)
    if out:
        with writing_to(out):
            write_whole(Path(out, "diagnosis.json"), diagnosis_json(diagnosis).encode())
            write_whole(Path(out, "diagnosis.html"), diagnosis_page(diagnosis))
    return diagnosis


def diagnosis_json(diagnosis: Diagnosis) -> str:
    return json.dumps(dataclasses.asdict(diagnosis), indent=2) + "\n"


def _training_sets(paths: list[Path]) -> dict[str, list[Path]]:
    """Each path is a set. One folder alone is split into its few subfolders and files."""
    if not 0 < len(paths) <= MAX_SETS:
        raise WrongCall(f"Give 1 to {MAX_SETS} training sets. A folder of files is one set.")
    sets: dict[str, list[Path]] = {}
    for path in paths:
        if not path.exists():
            raise WrongCall(f"There is no {path}.")
        name = printable(path.resolve().stem)
        files = [best for best, *_ in texts_in(path).values()] if path.is_dir() else [path]
        sets[printable(path) if name in sets else name] = files
    if len(paths) == 1 and paths[0].is_dir():
        parts: dict[str, list[Path]] = {}
        for file in files:
            parts.setdefault(printable(Path(file.relative_to(path).parts[0]).stem), []).append(file)
        if 1 < len(parts) <= MAX_SETS:
            return dict(sorted(parts.items()))
    return sets


def _text_of(files: list[Path]) -> str:
    text = "\n".join(page.text for file in files for page in read_file(file))
    return unicodedata.normalize("NFC", text)


def _alignments(items: Iterable[Item]) -> Iterator[Alignment]:
    """Strict ones, whatever a run used: folding would hide the very errors to explain."""
    found = False
    for item in items:
        if item.HasField("failure"):
            log.warning("Left out: %s: %s", item.name, item.failure.message)
        elif item.HasField("alignment"):
            found = True
            strict = item.alignment.profile == DEFAULT_PROFILE
            yield item.alignment if strict else align(item.reference.text, item.document.text)
    if not found:
        raise BadItem("none of the model's texts has a reference, so it has no errors to explain")
