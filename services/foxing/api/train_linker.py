"""Fits a knowledge base's ranker to linked corpora."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from foxing.api.kb import check_replaceable
from foxing.api.paths import Paths, paths_of
from foxing.errors import BadItem
from foxing.extract.linking.building.build import copy_with_ranker
from foxing.extract.linking.building.corpora import read_linked
from foxing.extract.linking.fitting import Example, accuracy, examples, fit
from foxing.extract.linking.linker import Linker
from foxing.extract.linking.ranker import UNFITTED

_HELD_BACK_EVERY = 5


def train_linker(
    corpora: Paths,
    kb: str | Path,
    out: str | Path | None = None,
    *,
    dev: Paths = (),
    lang: str = "",
    seed: int = 0,
) -> dict[str, Any]:
    """Do what `foxing train linker` does, and return what its `--json` prints."""
    linker = Linker(Path(kb), fitted=False)
    check_replaceable(target := Path(out or kb))

    def by_document(files: Paths) -> list[list[Example]]:
        read = (read_linked(path, lang) for path in paths_of(files))
        return [found for corpus in read for found in examples(linker, corpus) if found]

    documents, tests = by_document(corpora), _joined(by_document(dev))
    if not any(each.answer < len(each.features) for each in _joined(documents)):
        raise BadItem(
            f"No mention in the corpora is linked to a candidate from {kb}. The two must use the "
            "same ids, and a name that the base has from only one document does not count."
        )
    ranker = tested = fit(_joined(documents), seed)
    if not tests and len(documents) >= _HELD_BACK_EVERY:
        tests = _joined(documents[::_HELD_BACK_EVERY])
        tested = fit(_joined(d for at, d in enumerate(documents) if at % _HELD_BACK_EVERY), seed)
    copy_with_ranker(Path(kb), target, ranker.to_json())
    return {
        "mentions": sum(map(len, documents)),
        "tested_mentions": len(tests),
        "accuracy_unfitted": accuracy(UNFITTED, tests) if tests else None,
        "accuracy": accuracy(tested, tests) if tests else None,
    }


def _joined(documents: Iterable[list[Example]]) -> list[Example]:
    return [example for document in documents for example in document]
