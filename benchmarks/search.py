"""What search gets back, how well risk is foretold, and how query time grows.

python -m benchmarks.search accuracy [--development] [--scans RUN]
python -m benchmarks.search speed
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy.stats import spearmanr

from benchmarks import search_collections as collections
from benchmarks.measure import print_table
from benchmarks.search_speed import speed
from foxing.align.aligner import align
from foxing.api.search import SearchIndex
from foxing.document.accents import unaccented
from foxing.document.confusions import ConfusionModel
from foxing.score.scorer import score
from foxing.search.risk import RiskModel, indicator, pattern_errors
from foxing.search.searcher import Searcher
from foxing.search.words import HYPHEN, Words, fold_pattern
from foxing.v1.document_pb2 import Document

_QUERIES, _ABSENT_QUERIES, _RISK_TERMS = 1000, 100, 400
_STOP_WORDS = 100
_METHODS = ("Exact", "Exact, accents ignored", "Fuzzy, 1 edit", "Foxing")
_BINS = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 1.01)

#: For each word, its count in each item.
Postings = dict[str, Counter[int]]


def _postings(items: Iterable[Iterable[str]]) -> Postings:
    postings: Postings = defaultdict(Counter)
    for at, words in enumerate(items):
        for word in words:
            postings[word][at] += 1
    return dict(postings)


def _sample(words: Iterable[str], size: int) -> list[str]:
    ordered = sorted(words)
    return random.Random(0).sample(ordered, min(size, len(ordered)))


class Collection:
    def __init__(self, pairs: list[collections.Pair]) -> None:
        self.pairs = pairs
        references = [Words(reference) for reference, _ in pairs]
        self.printed = _postings(each.folded for each in references)
        # Some transcriptions keep a word's halves apart. To find it is neither gain nor fault.
        self.halved = _postings(
            (pair.replace(HYPHEN, "") for pair in each.joined_pairs()) for each in references
        )
        self.read = _postings(Words(output).folded for _, output in pairs)
        self._vocabulary = list(self.read)
        self._by_bare_form = defaultdict(list)
        for word in self.read:
            self._by_bare_form[unaccented(word)].append(word)
        ranked = sorted(self.printed, key=lambda word: (-self.printed[word].total(), word))
        self.terms = [word for word in ranked[_STOP_WORDS:] if len(word) > 3 and word.isalpha()]

    def found(self, word: str, searcher: Searcher) -> list[Counter[int]]:
        """Each method's matches, by item."""
        close = process.extract(
            word, self._vocabulary, scorer=Levenshtein.distance, score_cutoff=1, limit=None
        )
        peers = ([word], self._by_bare_form[unaccented(word)], [each[0] for each in close])
        hits = searcher.search(word, limit=len(self.pairs)).hits
        return [
            *(sum((self.read.get(w, Counter()) for w in words), Counter()) for words in peers),
            Counter({int(hit.name): len(hit.matches) for hit in hits}),
        ]

    def tally(self, searcher: Searcher, strangers: set[str]) -> list[Counter[str]]:
        tallies = [Counter[str]() for _ in _METHODS]
        for word in _sample(self.terms, _QUERIES):
            printed, found = self.printed[word], self.found(word, searcher)
            missed = printed - found[0]
            for tally, matches in zip(tallies, found, strict=True):
                halved = (matches - found[0]) & self.halved.get(word, Counter())
                matches = matches - halved
                tally["missed"] += missed.total()
                tally["recovered"] += ((matches - found[0]) & missed).total()
                tally["added"] += (matches - found[0]).total()
                tally["right"] += (matches & printed).total()
                tally["matches"] += matches.total()
        for word in _sample(strangers - self.printed.keys() - self.halved.keys(), _ABSENT_QUERIES):
            for tally, matches in zip(tallies, self.found(word, searcher), strict=True):
                tally["absent"] += 1
                tally["answered"] += bool(matches)
        return tallies

    def risks(self, searcher: Searcher) -> np.ndarray:
        """A row a term: its real miss rate, the probability, the two indicators, its count."""
        measured = ConfusionModel()
        for reference, output in self.pairs:
            alignment = align(reference, output, "historical")
            measured.add(alignment, score(alignment))
        true_errors = pattern_errors(measured.folded(fold_pattern)[0])
        model, rows = RiskModel(searcher), []
        for word in _sample((w for w in self.terms if self.printed[w].total() >= 5), _RISK_TERMS):
            printed, read, risk = self.printed[word], self.read.get(word, Counter()), model(word)
            rate = (printed - read).total() / printed.total()
            informed = indicator(word, read.total(), true_errors)
            rows.append((rate, risk.probability, risk.indicator, informed, printed.total()))
        return np.array(rows)


def _share(tally: Counter[str], part: str, whole: str) -> str:
    return f"{tally[part] / tally[whole]:.1%}" if tally[whole] else "-"


def _found_and_precision(tally: Counter[str]) -> tuple[str, str]:
    return _share(tally, "recovered", "missed"), _share(tally, "right", "matches")


def _print_search(tallies: dict[str, list[Counter[str]]]) -> None:
    pooled = [sum(column, Counter[str]()) for column in zip(*tallies.values(), strict=True)]
    print_table(
        ("Method", "Misses found", "Precision", "Of added matches", "Absent words answered"),
        (
            (
                *(method, *_found_and_precision(each)),
                *(_share(each, "recovered", "added"), _share(each, "answered", "absent")),
            )
            for method, each in zip(_METHODS, pooled, strict=True)
        ),
    )
    print_table(
        ("Collection", "Misses", "Found", "Precision", "Fuzzy: found", "Fuzzy: precision"),
        (
            (name, f"{ours['missed']:,}", *_found_and_precision(ours), *_found_and_precision(fuzzy))
            for name, (*_, fuzzy, ours) in (tallies | {"All": pooled}).items()
        ),
    )


def _print_risk(risks: dict[str, np.ndarray]) -> None:
    ranks = {
        name: [spearmanr(rows[:, 0], rows[:, at])[0] for at in (1, 2, 3)]
        for name, rows in risks.items()
    }
    ranks["Mean"] = np.mean(list(ranks.values()), axis=0)
    print_table(
        ("Collection", "Probability", "Chiron", "Chiron, given the true confusions"),
        ((name, *(f"{each:.2f}" for each in row)) for name, row in ranks.items()),
    )
    rows = np.concatenate(list(risks.values()))
    bins = np.digitize(rows[:, 1], _BINS)
    print_table(
        ("Probability", "Terms", "Mean probability", "Mean real miss rate"),
        (
            (
                *(f"{_BINS[at - 1]:.0%} to {min(_BINS[at], 1):.0%}", len(inside)),
                *(f"{inside[:, 1].mean():.1%}", f"{inside[:, 0].mean():.1%}"),
            )
            for at in np.unique(bins)
            for inside in [rows[bins == at]]
        ),
    )


def accuracy(development: bool, scans: Path | None) -> None:
    sources = collections.DEVELOPMENT if development else collections.HELD_OUT
    sets = {name: Collection(read()) for name, read in sources.items()}
    if scans:
        sets["Scans by Foxing"] = Collection(collections.scans(scans))
    tallies, risks = {}, {}
    for name, collection in sets.items():
        kindred = (each for other, each in sets.items() if other[-4:] == name[-4:])
        strangers = {word for each in kindred for word in each.terms}
        with tempfile.TemporaryDirectory() as folder:
            collections.store((Document(text=read) for _, read in collection.pairs), Path(folder))
            with SearchIndex(folder) as index, index.searcher() as searcher:
                tallies[name] = collection.tally(searcher, strangers)
                risks[name] = collection.risks(searcher)
    _print_search(tallies)
    _print_risk(risks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("accuracy", "speed"))
    parser.add_argument("--development", action="store_true", help="the sets used for choosing")
    parser.add_argument("--scans", type=Path, help="the folder of a run over the benchmark's pages")
    arguments = parser.parse_args()
    if arguments.part == "speed":
        speed()
    else:
        accuracy(arguments.development, arguments.scans)
