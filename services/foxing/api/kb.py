"""Builds a knowledge base, and looks names up in one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from foxing.api.paths import Paths, paths_of
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.document.formats.plain import blaming, read_text_file
from foxing.errors import WrongCall
from foxing.extract.linking.building.build import build
from foxing.extract.linking.building.sources import Selection
from foxing.extract.linking.kinds import kind_of
from foxing.extract.linking.knowledge import KnowledgeBase, year_of
from foxing.extract.linking.linker import Linker
from foxing.v1.document_pb2 import Document, Link

LANGUAGES = ("en", "fr", "de")


def build_kb(
    sources: Paths,
    out: str | Path,
    *,
    languages: Sequence[str] = LANGUAGES,
    min_sitelinks: int = 1,
    confusions: str | Path | None = None,
) -> dict[str, Any]:
    """Do what `foxing kb build` does, and return what its `--json` prints."""
    paths = paths_of(sources)
    if missing := [path for path in paths if not path.is_file()]:
        raise WrongCall(f"{missing[0]} is not a file.")
    check_replaceable(Path(out))
    model = read_text_file(Path(confusions or GENERIC)).encode()
    with blaming(confusions or GENERIC):
        ConfusionModel.from_json(model)
    return build(paths, Path(out), Selection(languages or LANGUAGES, min_sitelinks), model)


def find_in_kb(
    kb: str | Path, name: str, *, kind: str = "", lang: str = "", date: str = ""
) -> list[Link]:
    """The links of a name that stands alone: the answer, then the runners-up."""
    if kind and not kind_of(kind):
        raise WrongCall(f"--type takes PER, LOC, ORG or PROD, not {kind!r}.")
    if date and year_of(date) is None:
        raise WrongCall(f"--date takes a year such as 1887, not {date!r}.")
    document = Document(text=name, language=lang, date=date)
    entity = document.entities.add(end=len(name), text=name, type=kind.upper())
    Linker(Path(kb))(document)
    return list(entity.links)


def check_replaceable(out: Path) -> None:
    """A slip of the hand must not put a knowledge base in the place of its source."""
    if out.is_dir() or (out.exists() and out.stat().st_size and not KnowledgeBase.is_one(out)):
        raise WrongCall(f"{out} exists and is not a knowledge base. Give --out another name.")
