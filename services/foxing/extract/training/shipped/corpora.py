"""The openly licensed corpora, split by document and brought to one way of tagging."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from foxing.document.formats.corpus import read_table
from foxing.document.formats.corpus.table import Article, Token
from foxing.document.tags import OUTSIDE, Chunk, chunks_of, tags_of
from foxing.extract.training.passages import UNSURE, Passage

Split = Literal["train", "dev", "test"]

TYPES = ("PER", "LOC", "ORG")
_NEWSEYE = "entities/hipe2022/newseye/{0}/HIPE-2022-v2.1-newseye-{1}-{0}.tsv"
_TITLES = frozenset(
    """M MM Mme Mmes Mlle Mlles Mgr Me Monsieur Madame Mademoiselle Mr Mrs Miss Ms Messrs Dr Sir
    Herr Herrn Herren Hr Hrn Frau Fräulein Frl Prof Professor Heer Mevrouw Mevr Mej Jhr Herra
    Fru Fröken""".split()  # noqa: SIM905
)
_PARTICLES = frozenset({"of", "the", "de", "la", "du", "von", "van", "and", "upon", "on", "'s"})
_LITBANK_TYPES = {"PER": "PER", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC", "ORG": "ORG"}


class Corpus(NamedTuple):
    name: str
    language: str
    splits: dict[Split, list[Article]]


def corpora(data: Path) -> Iterator[Corpus]:
    """The test splits are newspapers that no training, and no choice, has seen."""

    def articles(path: str) -> list[Article]:
        return read_table(data / path).articles

    for language in ("de", "fr"):
        train, rest = (articles(_NEWSEYE.format(language, part)) for part in ("dev2", "dev"))
        parts = train + rest[3::4], rest[1::4], rest[::2]
        yield Corpus("NewsEye", language, _splits(*map(_annotated, parts)))
    for language in ("fi", "sv"):
        files = (_NEWSEYE.format(language, part) for part in ("train", "dev2", "test"))
        yield Corpus("NewsEye", language, _splits(*map(articles, files)))
    for name in ("DE.lft", "DE.onb", "DE.sbb", "FR.bnf", "NL.kb"):
        (whole,) = articles(f"entities/europeana/enp_{name}.bio")
        # These files mark no documents, so their ends are held back.
        held = 0 if name in ("DE.onb", "DE.sbb") else len(whole.tokens) // 30
        cuts = (0, len(whole.tokens) - 3 * held, len(whole.tokens) - 2 * held, None)
        pieces = ([Article(tokens=whole.tokens[cuts[at] : cuts[at + 1]])] for at in range(3))
        yield Corpus(f"Europeana {name[3:].upper()}", name[:2].lower(), _splits(*pieces))
    wiki = articles("entities/wikigold/wikigold.conll.txt")
    yield Corpus("WikiGold", "en", _splits([a for n, a in enumerate(wiki) if n % 8], wiki[::8], []))
    web = articles("entities/uner-en-ewt/en_ewt-ud-dev.iob2")
    yield Corpus("Universal NER", "en", _splits(web, [], []))
    novels = list(map(_novel, sorted((data / "events/litbank/entities").glob("*.tsv"))))
    yield Corpus("LitBank", "en", _splits(novels[3:], novels[:3], []))


def _splits(
    train: list[Article], dev: list[Article], test: list[Article]
) -> dict[Split, list[Article]]:
    return {"train": train, "dev": dev, "test": test}


def _annotated(pages: list[Article]) -> list[Article]:
    """NewsEye has whole German pages with hardly a tag, where others have one in 30 words."""
    return [
        page
        for page in pages
        if len(page.tokens) < 1000
        or 200 * sum(token.tag.startswith("B-") for token in page.tokens) > len(page.tokens)
    ]


def _novel(path: Path) -> Article:
    """LitBank also tags common nouns (`the old man`), in nested layers. This keeps the names."""
    rows = [line.rstrip("\t").split("\t") for line in path.read_text("utf-8").splitlines() if line]
    words = [row[0] for row in rows]
    tags = [OUTSIDE] * len(rows)
    layers = zip(*(row[1:] for row in rows), strict=False)
    chunks = [chunk for layer in layers for chunk in chunks_of(layer)]
    for start, end, kind in sorted(chunks, key=lambda chunk: chunk.start - chunk.end):
        start += words[start].lower() == "the"
        phrase = words[start:end]
        is_name = all(word[0].isupper() or word in _PARTICLES for word in phrase)
        if phrase and is_name and kind in _LITBANK_TYPES and tags[start][1:2] != "-":
            tags[start:end] = tags_of([Chunk(0, len(phrase), _LITBANK_TYPES[kind])], len(phrase))
        else:
            for at in range(start + 1, end):
                if words[at][0].isupper() and tags[at] == OUTSIDE:
                    tags[at] = f"B-{UNSURE}"
    return Article(tokens=[Token(0, [], *token) for token in zip(words, tags, strict=True)])


def harmonized(text: Passage) -> Passage:
    """A mention is the bare name: no title, no office, no punctuation at its ends."""
    words, tags = text.words, [OUTSIDE] * len(text.words)
    for first, last, kind in chunks_of(text.tags):
        if kind not in TYPES:
            tags[first:last] = [OUTSIDE if kind == "MISC" else UNSURE] * (last - first)
            continue
        start, end = _bare_name(words, first, last, kind)
        for at in range(first, last):
            if words[at][0].isupper() and words[at] not in _TITLES:
                tags[at] = UNSURE
        if start < end:
            tags[start:end] = tags_of([Chunk(0, end - start, kind)], end - start)
            # NewsEye begins a new mention at each line end.
            if start and tags[start - 1][2:] == kind:
                tags[start] = UNSURE
    return Passage(words, tags, text.source)


def _bare_name(words: list[str], start: int, end: int, kind: str) -> tuple[int, int]:
    def is_filler(word: str) -> bool:
        if kind == "PER":
            return word in _TITLES or not word[0].isupper()
        return not word[0].isalpha()

    while start < end and is_filler(words[start]):
        start += 1
    if kind == "PER" and "," in words[start:end]:
        end = words.index(",", start)
    while start < end and is_filler(words[end - 1]):
        end -= 1
    return start, end


def doubt_omissions(texts: list[Passage]) -> None:
    """Where a word that is a name nearly everywhere has no tag, it was probably overlooked."""
    seen, tagged = Counter[str](), Counter[str]()
    for text in texts:
        for word, tag in zip(text.words, text.tags, strict=True):
            seen[word.lower()] += tag != UNSURE
            tagged[word.lower()] += tag not in (OUTSIDE, UNSURE)
    for text in texts:
        for at, word in enumerate(text.words):
            is_name = 2 * tagged[word.lower()] >= seen[word.lower()] > 1
            if is_name and len(word) > 3 and word[0].isupper() and text.tags[at] == OUTSIDE:
                text.tags[at] = UNSURE
