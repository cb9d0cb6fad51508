"""What each training set is about: its words less stop words, and with spaCy their lemmas."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import regex

from foxing.document.reading import ReadingText
from foxing.errors import WrongCall, needs_extra
from foxing.score.diagnosis.overlap import commonest

_TOKEN = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# With no list for the language, a set's stop words are the short ones among its commonest words.
_STOP_RANK, _STOP_LENGTH = 100, 5
_MIN_CONTENT_LENGTH = 3
_BATCH_CHARACTERS = 20_000


def tokens_of(text: str) -> list[str]:
    """Runs of letters and digits, as printed: the halves of a hyphenated word stay apart."""
    tokens: list[str] = _TOKEN.findall(text)
    return tokens


@dataclass
class Lexicon:
    words: Counter[str] = field(default_factory=Counter)
    #: These two are empty without spaCy.
    lemmas: Counter[str] = field(default_factory=Counter)
    parts_of_speech: Counter[str] = field(default_factory=Counter)


def plain_lexicon(text: str) -> Lexicon:
    words = Counter(filter(str.isalpha, tokens_of(ReadingText(text).text.lower())))
    stop_words = {word for word in commonest(words, limit=_STOP_RANK) if len(word) <= _STOP_LENGTH}
    content = {
        w: n for w, n in words.items() if len(w) >= _MIN_CONTENT_LENGTH and w not in stop_words
    }
    return Lexicon(Counter(content))


def tagged_lexicon(text: str, pipeline: str) -> Lexicon:
    """`pipeline` is the name or the folder of an installed spaCy pipeline."""
    with needs_extra("lemmas", "--spacy"):
        import spacy
    try:
        language = spacy.load(pipeline, exclude=["parser", "ner"])
    except OSError as error:
        raise WrongCall(
            f"spaCy has no pipeline {pipeline}. Run: python -m spacy download {pipeline}"
        ) from error
    lexicon = Lexicon()
    for document in language.pipe(_batches(ReadingText(text).text), batch_size=4):
        for token in (token for token in document if token.is_alpha):
            if token.pos_:
                lexicon.parts_of_speech[token.pos_] += 1
            if not token.is_stop:
                lexicon.words[token.lower_] += 1
                lexicon.lemmas[token.lemma_.lower() or token.lower_] += 1
    return lexicon


def _batches(text: str) -> Iterator[str]:
    text = " ".join(text.split())
    for match in regex.finditer(
        rf".{{1,{_BATCH_CHARACTERS}}}(?: |$)|.{{{_BATCH_CHARACTERS}}}", text
    ):
        yield match[0]


def lexicons_of(texts: Mapping[str, str], pipelines: Mapping[str, str]) -> dict[str, Lexicon]:
    """`pipelines` names one for a set, or under the empty name for all the others."""
    if unknown := sorted(pipelines.keys() - texts.keys() - {""}):
        raise WrongCall(f"There is no set named {unknown[0]}. Sets: {', '.join(texts)}.")
    lexicons = {}
    for name, text in texts.items():
        pipeline = pipelines.get(name) or pipelines.get("")
        lexicons[name] = tagged_lexicon(text, pipeline) if pipeline else plain_lexicon(text)
    return lexicons
