"""Writes the noisy corpus in its own format, with its alignments."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import msgspec

from foxing.api.study.corpus import Text
from foxing.document.alignments import stretches
from foxing.document.formats import corpus
from foxing.document.formats.corpus import daniel
from foxing.document.formats.corpus.apf_writer import write_apf
from foxing.document.formats.corpus.noisy_table import write_noisy
from foxing.document.formats.tei import write_tei
from foxing.document.noisy import NoisyText
from foxing.runtime.files import write_whole
from foxing.v1.item_pb2 import Item

ALIGNMENTS = "alignments.jsonl"

Pairs = Sequence[tuple[Text, NoisyText]]


def export(pairs: Pairs, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for _, of_file in groupby(pairs, lambda pair: pair[0].file or pair[0].name):
        for path, content in _files(list(of_file)):
            write_whole(folder / "corpus" / path, content)
    write_whole(folder / ALIGNMENTS, msgspec.json.Encoder().encode_lines(map(_aligned, pairs)))


def _files(pairs: Pairs) -> Iterator[tuple[Path, bytes]]:
    text, noisy = pairs[0]
    if text.file is None:
        yield Path(f"{text.name}.txt"), f"{noisy.text}\n".encode()
        return
    path = text.file.with_name(text.file.name.removesuffix(".gz"))
    if text.table:
        articles = {text.article: noisy for text, noisy in pairs}
        yield path, write_noisy(text.table, articles).encode()
        return
    documents = [noisy.labelled(text.gold) for text, noisy in pairs]
    if path.name.endswith(".apf.xml"):
        source, annotations = write_apf(text.name, documents[0])
        yield path.with_name(f"{text.name}.sgm"), source
        yield path, annotations
    elif corpus.is_edition(path):
        yield path, write_tei(Item(name=text.name, document=documents[0]))
    else:
        yield path.with_suffix(".jsonl"), daniel.write(documents).encode()


def _aligned(pair: tuple[Text, NoisyText]) -> dict[str, object]:
    text, noisy = pair
    source, read = noisy.source, noisy.text
    return {
        "name": text.name,
        "pages": [page.item.name for page in text.pages],
        "characters": [(part.reference, part.output) for part in stretches(noisy.alignment)],
        "tokens": [
            (source[start:end], read[place[0] : place[1]] if place else "")
            for (start, end), place in zip(text.tokens, noisy.token_places, strict=True)
        ],
    }
