"""Real OCR beside its transcription, from data/ocr-pairs.

The few settings that were chosen by hand were chosen on `development`. `held_out` only reports.
"""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.measure import corpora
from foxing.document.edits import distance
from foxing.document.profiles import profile_named


class Pair(NamedTuple):
    collection: str
    language: str
    ocr: str
    reference: str

    def errors(self, text: str | None = None, profile: str = "historical") -> tuple[int, int]:
        """The character edits of a text, by default the OCR, and the reference's characters."""
        rules = profile_named(profile)
        texts = (self.reference, self.ocr if text is None else text)
        reference, output = (rules.characters(rules.fold(each)) for each in texts)
        return distance(reference, output), len(reference)


def hipe_test() -> Iterator[Pair]:
    for path in sorted((corpora() / "ocr-pairs/hipe-ocrepair/test").glob("*.jsonl")):
        *_, name, _, _, language = path.stem.split("_")
        for record in map(json.loads, path.read_text("utf-8").splitlines()):
            texts = (
                record[side]["transcription_unit"] for side in ("ocr_hypothesis", "ground_truth")
            )
            yield Pair(f"{name} {language}", language, *texts)


def hipe_chunks(name: str, split: str) -> Iterator[Pair]:
    path = corpora() / f"ocr-pairs/hipe-ocrepair/train-chunks/{name}_{split}.jsonl"
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        language = row["language"]
        yield Pair(f"{name} {language}", language, row["ocr_text"], row["ground_truth"])


def bln600(split: str) -> Iterator[Pair]:
    articles = defaultdict(list)
    with (corpora() / f"ocr-pairs/bln600/{split}.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            articles[row["Sample ID"]].append((row["OCR Text"], row["Ground Truth"]))
    for sentences in articles.values():
        yield Pair("bln600 en", "en", *map(" ".join, zip(*sentences, strict=True)))


def icdar_train(language: str) -> Iterator[Pair]:
    name = {"en": "en_monograph", "fr": "fr"}[language]
    with gzip.open(corpora() / f"ocr-pairs/icdar2017/{name}.jsonl.gz") as file:
        for row in map(json.loads, file):
            ocr = row.get("ocr") or row["ocr_aligned"].replace("@", "")
            if len(ocr) < 6000:
                yield Pair(
                    f"icdar2017 {language}", language, ocr, row["gs_aligned"].replace("@", "")
                )


def cis_book(name: str) -> Iterator[Pair]:
    (folder,) = (corpora() / "ocr-pairs/cis-books").glob(f"*{name}*")
    references = (folder / "gt.txt").read_text("utf-8").split("\f")
    for engine in ("abbyy", "tess"):
        pages = (folder / f"{engine}.txt").read_text("utf-8").split("\f")
        for ocr, reference in zip(pages, references, strict=True):
            if ocr.strip() and reference.strip():
                yield Pair(f"{name} {engine} de", "de", ocr, reference)


def pec_letters() -> Iterator[Pair]:
    folder = corpora() / "ocr-pairs/pec-pairs"
    for path in sorted(folder.glob("pred/*.txt")):
        texts = (each.read_text("utf-8") for each in (path, folder / "gt" / path.name))
        yield Pair("pec-letters fr", "fr", *texts)


def development() -> list[Pair]:
    return [
        *list(hipe_chunks("overproof-combined", "train"))[::5],
        *hipe_chunks("impresso-snippets", "train"),
        *list(bln600("train"))[::16],
        *list(icdar_train("en"))[::16],
        *list(icdar_train("fr"))[::20],
        *list(cis_book("Goethe"))[::2],
    ]


def held_out() -> list[Pair]:
    return [*hipe_test(), *bln600("test"), *cis_book("Grenzboten"), *pec_letters()]
