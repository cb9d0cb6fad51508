"""The whole diagnosis, from the training sets and the model's alignments."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from foxing.score.diagnosis.advice import Costs, Gap, runs_of
from foxing.score.diagnosis.alphabet import Letter, alphabet
from foxing.score.diagnosis.lexicon import Lexicon, lexicons_of, tokens_of
from foxing.score.diagnosis.ngrams import POPULAR, SIZES, Spread, count_ngrams, spread_by_class
from foxing.score.diagnosis.overlap import Overlap, commonest, overlap
from foxing.score.diagnosis.token_errors import NgramErrors, ngram_errors, wrong_tokens
from foxing.v1.score_pb2 import Alignment


@dataclass(frozen=True)
class TrainingSet:
    tokens: int
    letters: int
    #: By size, then by class.
    ngrams: dict[int, dict[str, Spread]]
    commonest_words: dict[str, int]
    commonest_lemmas: dict[str, int]
    parts_of_speech: dict[str, int]


@dataclass(frozen=True)
class Diagnosis:
    sets: dict[str, TrainingSet]
    #: Of all sets together.
    ngrams: dict[int, dict[str, Spread]]
    #: By what is compared, such as "words" or "popular 2-grams". Empty for one set.
    overlaps: dict[str, Overlap]
    alphabet: list[Letter]
    wrong_tokens: int
    wrong_tokens_of_right_length: int
    token_errors: dict[int, NgramErrors]
    next_characters: list[Gap]
    next_bigrams: list[Gap]


def analyse(
    texts: Mapping[str, str], alignments: Iterable[Alignment], pipelines: Mapping[str, str]
) -> Diagnosis:
    """`texts` are the training sets by name, in NFC. `pipelines` are spaCy's, by set."""
    lexicons = lexicons_of(texts, pipelines)
    tokens = {name: Counter(tokens_of(text)) for name, text in texts.items()}
    characters = {name: runs_of(text, 1) for name, text in texts.items()}
    ngrams = {n: {name: count_ngrams(own, n) for name, own in tokens.items()} for n in SIZES}
    all_ngrams = {size: _sum(by_set.values()) for size, by_set in ngrams.items()}
    letters = alphabet(characters)
    frequencies = {row.letter: row.total for row in letters}

    costs = Costs()
    wrong: Counter[tuple[str, str]] = Counter()
    for alignment in alignments:
        costs.add(alignment)
        wrong.update(wrong_tokens(alignment))

    return Diagnosis(
        sets={
            name: TrainingSet(
                tokens=tokens[name].total(),
                letters=sum(row.counts[name] for row in letters),
                ngrams={size: spread_by_class(ngrams[size][name]) for size in SIZES},
                commonest_words=_top(lexicon.words),
                commonest_lemmas=_top(lexicon.lemmas),
                parts_of_speech=_top(lexicon.parts_of_speech),
            )
            for name, lexicon in lexicons.items()
        },
        ngrams={size: spread_by_class(counts) for size, counts in all_ngrams.items()},
        overlaps=_overlaps(lexicons, ngrams) if len(texts) > 1 else {},
        alphabet=letters,
        wrong_tokens=wrong.total(),
        wrong_tokens_of_right_length=sum(n for (a, b), n in wrong.items() if len(a) == len(b)),
        token_errors={n: ngram_errors(wrong, n, all_ngrams[n], frequencies) for n in SIZES},
        next_characters=costs.gaps(_sum(characters.values()), 1),
        next_bigrams=costs.gaps(_sum(runs_of(text, 2) for text in texts.values()), 2),
    )


def _sum(counters: Iterable[Counter[str]]) -> Counter[str]:
    return sum(counters, Counter())


def _top(counts: Counter[str]) -> dict[str, int]:
    return {entry: counts[entry] for entry in commonest(counts)}


def _overlaps(
    lexicons: Mapping[str, Lexicon], ngrams: Mapping[int, Mapping[str, Counter[str]]]
) -> dict[str, Overlap]:
    found = {"words": overlap({name: lexicon.words for name, lexicon in lexicons.items()})}
    tagged = {name: lexicon for name, lexicon in lexicons.items() if lexicon.lemmas}
    if len(tagged) > 1:
        found["lemmas"] = overlap({name: each.lemmas for name, each in tagged.items()})
        found["parts of speech"] = overlap({n: each.parts_of_speech for n, each in tagged.items()})
    for size, by_set in ngrams.items():
        found[f"{size}-grams"] = overlap(by_set)
        for kind, band in (("popular", range(POPULAR, 2**63)), ("single", range(1, 2))):
            found[f"{kind} {size}-grams"] = overlap(
                {name: {g: n for g, n in own.items() if n in band} for name, own in by_set.items()}
            )
    return found
