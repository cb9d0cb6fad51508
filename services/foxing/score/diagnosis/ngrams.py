"""The pieces that a model learns from: n-grams by class and by how often they occur."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

SIZES = (2, 3, 4)
CLASSES = ("capitals", "initial", "lower")
BANDS = ("1", "2-5", "6-10", "11-50", "51-100", "101-500", "501-1000", ">1000")
POPULAR = 11
_BAND_TOPS = (1, 5, 10, 50, 100, 500, 1000)


def pieces(token: str, size: int) -> Iterator[str]:
    """Cut from the left, without overlap. A shorter last piece is left out."""
    return (token[start : start + size] for start in range(0, len(token) - size + 1, size))


def count_ngrams(tokens: Mapping[str, int], size: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for token, count in tokens.items():
        for piece in filter(str.isalpha, pieces(token, size)):
            counts[piece] += count
    return counts


def case_class(ngram: str) -> str:
    return "capitals" if ngram.isupper() else "initial" if ngram[0].isupper() else "lower"


@dataclass(frozen=True)
class Spread:
    """How many different n-grams there are, in all and by how often each occurs."""

    types: int
    single: int
    popular: int
    bands: dict[str, int]


def spread(counts: Iterable[int]) -> Spread:
    bands = dict.fromkeys(BANDS, 0)
    popular = 0
    for count in counts:
        bands[BANDS[bisect_left(_BAND_TOPS, count)]] += 1
        popular += count >= POPULAR
    return Spread(sum(bands.values()), bands["1"], popular, bands)


def spread_by_class(counts: Mapping[str, int]) -> dict[str, Spread]:
    by_class: dict[str, list[int]] = {name: [] for name in CLASSES}
    for ngram, count in counts.items():
        by_class[case_class(ngram)].append(count)
    return {"all": spread(counts.values())} | {name: spread(c) for name, c in by_class.items()}
