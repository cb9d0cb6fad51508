"""The expansions, as the synonyms file that Solr, Elasticsearch and OpenSearch read."""

from collections.abc import Iterable, Iterator
from itertools import product

from foxing.search.searcher import Searcher

_LEAST_COUNT = 3


def sound_words(searcher: Searcher, limit: int) -> list[str]:
    """Of the collection's commonest entries, those that a reader might ask for."""
    language = searcher.expander.language
    counts = searcher.index.vocabulary.commonest(limit)
    language.look_up(counts)
    words = (word for word in counts if word.isalpha())
    return [word for word in words if counts[word] >= _LEAST_COUNT or language.listed(word)]


def synonym_rules(searcher: Searcher, words: Iterable[str], least: float) -> Iterator[str]:
    """One way only: a search for a misreading must not find every page with the word.

    Words hold only letters and digits, so nothing needs escaping.
    """
    spellings = searcher.index.vocabulary.spellings
    for word in words:
        variants = [
            " ".join(parts)
            for variant in searcher.expander.variants(word)
            if variant.probability >= least
            for parts in product(*map(spellings, variant.words))
        ]
        if variants:
            own = spellings(word)
            yield f"{', '.join(own)} => {', '.join(own + variants)}"
