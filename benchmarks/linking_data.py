"""The knowledge bases that the linking benchmark uses. Each is built once, and kept."""

import gzip
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

import foxing
from benchmarks.measure import FOXING, corpora, measure
from foxing.extract.linking.knowledge import KnowledgeBase

CACHE = platformdirs.user_cache_path("foxing") / "benchmarks" / "linking"
LANGUAGES = ("de", "fr", "en")
MILLION = 1_000_000


def hipe(language: str, split: str) -> Path:
    folder = corpora() / "entities" / "hipe2022" / "hipe2020" / language
    return folder / f"HIPE-2022-v2.1-hipe2020-{split}-{language}.tsv"


def lists() -> list[Path]:
    folder = corpora() / "linking" / "kb"
    return [folder / "entities.jsonl.gz", folder / "hipe-train-dev-aliases.tsv"]


def training_corpora() -> list[Path]:
    folder = corpora() / "entities"
    return [
        hipe("de", "train"),
        *folder.glob("hipe2020-fr-train-v0.9/*.tsv"),
        *folder.glob("hipe2022/topres19th/en/*train*.tsv"),
        *(hipe(language, "dev") for language in LANGUAGES),
    ]


def listed_base() -> Path:
    if not (base := CACHE / "lists.kb").exists():
        foxing.build_kb(lists(), base)
    return base


def fitted_base(with_corpora: bool) -> Path:
    if not (base := CACHE / f"fitted{'-with-corpora' * with_corpora}.kb").exists():
        with tempfile.TemporaryDirectory() as scratch:
            unfitted = Path(scratch, "kb") if with_corpora else listed_base()
            if with_corpora:
                foxing.build_kb([*lists(), *training_corpora()], unfitted)
            foxing.train_linker(training_corpora(), unfitted, base)
    return base


def ids_in(path: Path) -> set[str]:
    base = KnowledgeBase(path)
    return {base.entry(number + 1).id for number in range(base.summary["entries"])}


def real_entries() -> list[dict[str, Any]]:
    with gzip.open(lists()[0]) as file:
        return [json.loads(line) for line in file]


def million_base() -> Path:
    """The real entries, and invented ones up to a million. Building it takes minutes."""
    if not (base := CACHE / "million.kb").exists():
        with tempfile.TemporaryDirectory() as scratch:
            invented = Path(scratch, "invented.jsonl")
            with invented.open("w") as file:
                file.writelines(f"{json.dumps(entry)}\n" for entry in _invented())
            cost = measure([*FOXING, "kb", "build", *lists(), invented, "--out", base])
        base.with_suffix(".json").write_text(json.dumps(cost._asdict()))
    return base


def _invented() -> Iterator[dict[str, Any]]:
    """Real entries again, with one word of their names spliced to another, so that names crowd."""
    real, chance = real_entries(), random.Random(0)
    words = [name.split()[-1] for entry in real for name in entry["names"].get("en", [])[:1]]
    for number in range(MILLION - len(real)):
        entry, other = chance.choice(real), chance.choice(words)
        word = next(iter(entry["names"].values()))[0].split()[-1]
        spliced = word[: chance.randint(2, 5)] + other[-chance.randint(2, 5) :].lower()
        names = {
            language: [name.replace(word, spliced) for name in names if word in name]
            for language, names in entry["names"].items()
        }
        yield entry | {"qid": f"X{number}", "names": names}
