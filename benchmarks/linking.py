"""The linker: python -m benchmarks.linking accuracy|end-to-end|look-up|speed|dumps"""

import argparse
import bz2
import json
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import foxing
from benchmarks import linking_lookup
from benchmarks.linking_data import (
    CACHE,
    LANGUAGES,
    fitted_base,
    hipe,
    ids_in,
    listed_base,
    million_base,
)
from benchmarks.measure import FOXING, corpora, measure, print_table
from foxing.api.stages import extract_stage
from foxing.document.formats.corpus import read_table
from foxing.document.formats.mentions import NIL
from foxing.extract.linking.building.corpora import read_linked
from foxing.extract.linking.linker import Linker
from foxing.v1.item_pb2 import Item, Request

WORDS_A_LANGUAGE = 8000


def bases() -> dict[str, Path]:
    return {
        "Unfitted": listed_base(),
        "Fitted": fitted_base(with_corpora=False),
        "Fitted, corpora in the base": fitted_base(with_corpora=True),
    }


def f1(language: str, response: str, figure: str = "nel") -> str:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "response.tsv")
        path.write_text(response, encoding="utf-8", newline="")
        scores = foxing.score_entities(hipe(language, "test"), path)[figure]
    return f"{scores['fuzzy@1' if figure == 'nel' else 'fuzzy']['f1']:.3f}"


def all_nil(path: Path) -> str:
    table = read_table(path)
    documents = [article.document() for article in table.articles]
    for entity in (entity for document in documents for entity in document.entities):
        entity.ClearField("links")
        entity.links.add(id=NIL)
    return table.with_entities(document.entities for document in documents)


def accuracy() -> None:
    known, coverage, ceiling = ids_in(listed_base()), [], []
    for language in LANGUAGES:
        gold = [e.links[0].id for d in read_linked(hipe(language, "test")) for e in d.entities]
        held = sum(each in known for each in gold)
        coverage.append(f"{held / (len(gold) - gold.count(NIL)):.0%}")
        ceiling.append(f"{(held + gold.count(NIL)) / len(gold):.3f}")
    rows = [
        [name, *(f1(each, relinked(hipe(each, "test"), base)) for each in LANGUAGES)]
        for name, base in bases().items()
    ]
    rows.append(["NIL for all", *(f1(each, all_nil(hipe(each, "test"))) for each in LANGUAGES)])
    rows += [["The best that the base allows", *ceiling], ["Coverage", *coverage]]
    print_table(["Gold mentions, fuzzy F1 @1", *LANGUAGES], rows)
    calibration(known)


def relinked(path: Path, base: Path) -> str:
    return foxing.tag(path, kb=base, gold_mentions=True)


def calibration(known: set[str]) -> None:
    """Here NIL is right for whatever the base lacks, which is all that the linker means by it."""
    rows = []
    for name, base in list(bases().items())[:2]:
        linker, answers = Linker(base), []
        for document in (d for each in LANGUAGES for d in read_linked(hipe(each, "test"))):
            gold = [e.links[0].id if e.links[0].id in known else NIL for e in document.entities]
            for entity in document.entities:
                entity.ClearField("links")
            linker(document)
            answers += [
                (entity.links[0].id == NIL, entity.links[0].confidence, entity.links[0].id == right)
                for entity, right in zip(document.entities, gold, strict=True)
            ]
        for is_nil in (False, True):
            said, right = np.array([each[1:] for each in answers if each[0] == is_nil]).T
            tenths = np.minimum(said * 10, 9).astype(int)
            error = np.abs(np.bincount(tenths, said - right)).sum() / len(said)
            figures = (f"{each:.3f}" for each in (said.mean(), right.mean(), error))
            rows.append([f"{name}, {NIL if is_nil else 'links'}", len(said), *figures])
    print_table(["Answers", "Count", "Mean confidence", "Right", "Calibration error"], rows)


def end_to_end(model: Path | None) -> None:
    """The mentions are found once, and linked with each base."""
    with tempfile.TemporaryDirectory() as scratch:
        found = {language: Path(scratch, f"{language}.tsv") for language in LANGUAGES}
        rows = [["Mentions alone, fuzzy F1"], ["NIL for all"]]
        for language, path in found.items():
            tagged = foxing.tag(hipe(language, "test"), model=model)
            path.write_text(tagged, encoding="utf-8", newline="")
            rows[0].append(f1(language, tagged, "nerc"))
            rows[1].append(f1(language, all_nil(path)))
        linked = [
            [name, *(f1(language, relinked(path, base)) for language, path in found.items())]
            for name, base in bases().items()
        ]
    print_table(["End to end, fuzzy F1 @1", *LANGUAGES], linked + rows[::-1])


def speed() -> None:
    base, items = million_base(), []
    for language in LANGUAGES:
        words = 0
        for article in read_table(hipe(language, "test")).articles:
            if words < WORDS_A_LANGUAGE:
                words += len(article.tokens)
                document = {"text": article.document().text, "date": article.date}
                items.append(Item(document=document, request=Request(language=language)))
    stage = extract_stage().build()
    stage(Item(document={"text": "Anne Reid left Leith."}))
    clock = [time.process_time()]
    for item in items:
        stage(item)
    clock.append(time.process_time())
    linker = Linker(base)
    clock.append(time.process_time())
    for item in items:
        linker(item.document)
    finding, opening, linking = np.diff([*clock, time.process_time()])
    mentions = sum(len(item.document.entities) for item in items)
    whole = measure([*FOXING, "tag", hipe("fr", "test"), "--kb", base, "--gold-mentions"])
    print_table(
        ["Mentions", "Finding, CPU s", "Linking, CPU s", "Ratio", "Opening, CPU s", "Peak MB"],
        [
            (
                *(f"{mentions:,}", f"{finding:.2f}", f"{linking:.2f}", f"{linking / finding:.2f}"),
                *(f"{opening:.2f}", f"{whole.peak_megabytes:.0f}"),
            )
        ],
    )


def dumps() -> None:
    """What the estimates for the full dumps rest on."""
    base = million_base()
    cost = json.loads(base.with_suffix(".json").read_text())
    print_table(
        ["Entries", "CPU seconds", "Peak MB", "File, MB"],
        [
            (
                f"{Linker(base).base.summary['entries']:,}",
                *(f"{cost[name]:.0f}" for name in ("cpu_seconds", "peak_megabytes")),
                f"{base.stat().st_size / 1e6:.0f}",
            )
        ],
    )
    folder = corpora() / "linking" / "wiki-dump-samples"
    items, articles = folder / "sample_wikidata_items.json.bz2", next(folder.glob("enwiki*"))
    with tempfile.TemporaryDirectory() as scratch:
        alone = Path(scratch, "one.csv")
        alone.write_text("id,label,wikipedia\nQ90,Paris,en:Paris\n")

        def seconds(sources: Sequence[Path]) -> float:
            started = time.process_time()
            foxing.build_kb([alone, *sources], Path(scratch, "kb"))
            return time.process_time() - started

        seconds([])
        rows = []
        for name, dump in (("Wikidata", items), ("Wikipedia", articles)):
            unpacked = Path(scratch, name)
            size = unpacked.write_bytes(bz2.decompress(dump.read_bytes())) / 1e6
            rates = (size / (seconds([each]) - seconds([])) for each in (dump, unpacked))
            rows.append([name, f"{size:.1f}", *(f"{rate:.1f}" for rate in rates)])
    print_table(["Sample", "Unpacked MB", "MB a CPU second, from bzip2", "Unpacked"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Bases are kept in {CACHE}.")
    parser.add_argument("part", choices=["accuracy", "end-to-end", "look-up", "speed", "dumps"])
    parser.add_argument("--model", type=Path, help="for end-to-end, in place of the shipped one")
    arguments = parser.parse_args()
    {
        "accuracy": accuracy,
        "end-to-end": lambda: end_to_end(arguments.model),
        "look-up": linking_lookup.main,
        "speed": speed,
        "dumps": dumps,
    }[arguments.part]()


if __name__ == "__main__":
    main()
