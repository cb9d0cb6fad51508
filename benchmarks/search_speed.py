"""Query time on 10,000 and 100,000 generated pages, beside Tantivy's fuzzy search."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import platformdirs

from benchmarks.measure import FOXING, measure, print_table
from benchmarks.search_collections import store
from foxing.api.run_folder import stored_items
from foxing.api.search import SearchIndex
from foxing.document.channel import Channel
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.language.lexicon import lexicon_of
from foxing.search.index import FORMAT
from foxing.search.words import fold_pattern
from foxing.v1.document_pb2 import Document

SIZES = (10_000, 100_000)
_WORDS_A_PAGE = 200
_MISREAD_SHARE = 0.08
_QUERIES = 40
_CACHE = platformdirs.user_cache_path("foxing") / "benchmarks" / f"search-{FORMAT}"


def _english() -> tuple[np.ndarray, np.ndarray]:
    """The lexicon's words, the commonest first, and their shares."""
    lexicon = lexicon_of("en")
    words = [word for word, _ in lexicon.trie.entries()]
    shares = np.exp(-lexicon.costs(words))
    order = np.argsort(-shares, kind="stable")
    return np.array(words, object)[order], shares[order] / shares.sum()


def _pages(count: int) -> Iterator[Document]:
    """Misreadings follow the generic confusions, and one in four is any letter at all."""
    (words, shares), chance = _english(), np.random.default_rng(0)
    chances = Channel(ConfusionModel.from_json(GENERIC.read_bytes()), fold_pattern).chances
    outputs: dict[str, list[str]] = {}
    for (pattern, output), probability in chances.items():
        outputs.setdefault(pattern, []).extend([output] * round(probability * 1000))
    for _ in range(count // 1000):
        text = words[chance.choice(len(words), 1000 * _WORDS_A_PAGE, p=shares)].tolist()
        for draw in chance.integers(1 << 30, size=(int(len(text) * _MISREAD_SHARE), 4)).tolist():
            word = text[draw[0] % len(text)] or "a"
            at = draw[1] % len(word)
            options = (draw[2] % 4 and outputs.get(word[at])) or "abcdefghijklmnopqrstuvwxyz"
            text[draw[0] % len(text)] = word[:at] + options[draw[3] % len(options)] + word[at + 1 :]
        for start in range(0, len(text), _WORDS_A_PAGE):
            yield Document(text=" ".join(text[start : start + _WORDS_A_PAGE]))


def _tantivy(folder: Path) -> Callable[[str], object]:
    import tantivy

    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True).build()
    (folder / "tantivy").mkdir(exist_ok=True)
    index = tantivy.Index(schema, str(folder / "tantivy"))
    if not index.searcher().num_docs:
        with index.writer(num_threads=1) as writer:
            for item in stored_items(folder):
                writer.add_document(tantivy.Document(text=item.document.text))
        index.reload()
    searcher = index.searcher()

    def search(text: str) -> object:
        fuzzy = {"text": (False, 1, False)}
        query = index.parse_query(text, ["text"], fuzzy_fields=fuzzy, conjunction_by_default=True)
        snippets = tantivy.SnippetGenerator.create(searcher, query, schema, "text")
        return [
            snippets.snippet_from_doc(searcher.doc(at)) for _, at in searcher.search(query).hits
        ]

    return search


def _folder(pages: int) -> Path:
    """Built on first use. Its `seconds` file holds what indexing cost."""
    folder = _CACHE / str(pages)
    if not (folder / "seconds").exists():
        shutil.rmtree(folder, ignore_errors=True)
        store(_pages(pages), folder)
        cost = measure([*FOXING, "search", folder, "harbour"])
        (folder / "seconds").write_text(f"{cost.cpu_seconds:.0f} s, {cost.peak_megabytes:.0f} MB")
    return folder


def queries() -> dict[str, list[str]]:
    words, chance = _english()[0], np.random.default_rng(1)

    def ranked(start: int, end: int) -> list[str]:
        return chance.choice(words[start:end], _QUERIES, replace=False).tolist()

    return {
        "A rare word (rank 10,000 to 50,000)": ranked(10_000, 50_000),
        "A middling word (1,000 to 10,000)": ranked(1000, 10_000),
        "A common word (100 to 1,000)": ranked(100, 1000),
        "One of the 100 commonest": ranked(0, 100),
        "Two words (100 to 3,000)": [
            *map(" ".join, zip(*[ranked(100, 3000) for _ in "ab"], strict=True))
        ],
    }


def _median_milliseconds(search: Callable[[str], object], texts: list[str]) -> float:
    times = []
    for text in texts:
        start = time.process_time()
        search(text)
        times.append(time.process_time() - start)
    return statistics.median(times) * 1000


def speed() -> None:
    asked, ours, theirs, others = queries(), [], [], []
    for folder in map(_folder, SIZES):
        peer = _tantivy(folder)
        with SearchIndex(folder) as index:
            for search, column in ((index.search, ours), (peer, theirs)):
                search("warm")
                column.append([_median_milliseconds(search, texts) for texts in asked.values()])
        command = min(measure([*FOXING, "search", folder, "steamer"]).wall_seconds for _ in "abc")
        size = (folder / ".foxing" / "search.sqlite").stat().st_size
        others.append(
            (f"{command:.2f} s", (folder / "seconds").read_text(), f"{size / 1e6:.0f} MB")
        )
    print_table(
        ("Query", "10,000 pages", "100,000", "Growth", "Tantivy: 10,000", "100,000"),
        (
            (name, f"{a:.1f} ms", f"{b:.1f} ms", f"{b / a:.1f}x", f"{c:.1f} ms", f"{d:.1f} ms")
            for name, a, b, c, d in zip(asked, *ours, *theirs, strict=True)
        ),
    )
    print_table(
        ("Pages", "One `foxing search`", "Building the index", "Its size"),
        ((f"{pages:,}", *row) for pages, row in zip(SIZES, others, strict=True)),
    )
