"""Whether a model's wrong n-grams are ones that its training made likely."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from foxing.document.edits import fewest_edits
from foxing.score.diagnosis.lexicon import tokens_of
from foxing.score.diagnosis.ngrams import pieces
from foxing.v1.score_pb2 import Alignment

# The chance level rests on about this many draws.
_DRAWS = 20_000
_EXAMPLES = 30


@dataclass(frozen=True)
class WrongNgram:
    right: str
    wrong: str
    times: int
    right_in_training: int
    wrong_in_training: int


@dataclass(frozen=True)
class NgramErrors:
    """The shares are of `errors`, and None where there are none."""

    errors: int
    #: The wrong piece is commoner in the training text than the right one.
    make_sense: float | None
    #: The wrong piece never occurs there.
    no_base: float | None
    #: The same two, had each wrong letter been drawn at random by its frequency.
    make_sense_by_chance: float | None
    no_base_by_chance: float | None
    commonest: list[WrongNgram]


def wrong_tokens(alignment: Alignment) -> Iterator[tuple[str, str]]:
    """Each token that was read as another."""
    for block in alignment.blocks:
        right = tokens_of(alignment.reference[block.reference_start : block.reference_end])
        wrong = tokens_of(alignment.output[block.output_start : block.output_end])
        for start, end, output_start, output_end in fewest_edits(right, wrong):
            yield from zip(right[start:end], wrong[output_start:output_end], strict=False)


def ngram_errors(
    tokens: Mapping[tuple[str, str], int],
    size: int,
    training: Counter[str],
    letters: Mapping[str, int],
    seed: int = 0,
) -> NgramErrors:
    """Only wrong tokens of the right length count, since only their pieces correspond."""
    errors: Counter[tuple[str, str]] = Counter()
    for (right, wrong), count in tokens.items():
        if len(right) == len(wrong):
            for pair in zip(pieces(right, size), pieces(wrong, size), strict=True):
                if pair[0] != pair[1] and pair[0].isalpha():
                    errors[pair] += count
    ranked = sorted(errors.items(), key=lambda row: (-row[1], row[0]))[:_EXAMPLES]
    return NgramErrors(
        errors.total(),
        *_shares(errors, training),
        *_shares(_by_chance(errors, letters, seed), training),
        [WrongNgram(a, b, times, training[a], training[b]) for (a, b), times in ranked],
    )


def _shares(
    errors: Counter[tuple[str, str]], training: Counter[str]
) -> tuple[float | None, float | None]:
    if not errors:
        return None, None
    sensible = sum(n for (right, wrong), n in errors.items() if training[wrong] > training[right])
    baseless = sum(n for (_, wrong), n in errors.items() if not training[wrong])
    return sensible / errors.total(), baseless / errors.total()


def _by_chance(
    errors: Counter[tuple[str, str]], letters: Mapping[str, int], seed: int
) -> Counter[tuple[str, str]]:
    """The same errors in the same places, but each wrong letter any other, by its frequency."""
    if not errors or len(letters) < 2:
        return Counter()
    choices = random.Random(seed).choices
    alphabet = sorted(letters)
    weights: dict[str, list[int]] = {}

    def other_than(letter: str) -> str:
        if letter not in weights:
            weights[letter] = list(accumulate(letters[e] * (e != letter) for e in alphabet))
        return choices(alphabet, cum_weights=weights[letter])[0]

    pairs = sorted(errors)
    return Counter(
        (right, "".join(a if a == b else other_than(a) for a, b in zip(right, wrong, strict=True)))
        for right, wrong in choices(pairs, [errors[pair] for pair in pairs], k=_DRAWS)
    )
