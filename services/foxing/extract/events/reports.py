"""The default detector: finds where a text reports one of a pack's subjects, where and how many."""

import functools
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import foxing
from foxing.extract.events import gazetteer
from foxing.extract.events.counts import Counts
from foxing.extract.events.damage import damage_of
from foxing.extract.events.detector import Finding, Part, Text
from foxing.extract.events.evidence import NEAR, Article, Cues, Evidence, near, weigh
from foxing.extract.events.lexicon import Hit, Lexicon, Words
from foxing.extract.events.mentions import Subjects
from foxing.extract.events.pack import Pack, PackOptions, Wording, entries

# In words. Mentions further apart, as in a book, belong to different reports.
_LONGEST_GAP, _PASSING = 400, 150
_LONGEST_TITLE = 40
# So one sentence about another country does not move a report there, unless it is the first.
_SOURCE_VOTES, _OPENING_VOTES = 3, 2


class Candidate(NamedTuple):
    """The mentions of one subject in one passage."""

    mentions: list[Hit]
    article: Article
    evidence: Evidence


class PackDetector:
    class Options(PackOptions, frozen=True):
        pass

    def __init__(self, options: Options) -> None:
        self._pack, self._country = Pack(options.model), options.country.upper()
        self._language = functools.cache(lambda code: Language(self._pack.wording(code), code))
        self.version, self.model = foxing.__version__, self._pack.name

    def find(self, text: Text) -> list[Finding]:
        """Where the language is unknown, the one that gives the surest event."""
        words = Words.of(text.content)
        found = (
            list(self._events(self._language(code), text, words))
            for code in self._pack.languages_for(text.language)
        )
        return max(filter(None, found), key=lambda events: events[0].confidence or 0, default=[])

    def _events(self, language: "Language", text: Text, words: Words) -> Iterator[Finding]:
        described = self._pack.description
        words, cues, candidates = language.read(text, words)
        ranked = sorted(
            ((each.evidence.chance(described.weights), each) for each in candidates), reverse=True
        )
        reported: list[Hit] = []
        places = None
        for chance, (mentions, article, _) in ranked:
            if chance < 0.5:
                break
            # A report names other diseases in passing, and they share its evidence.
            if near(reported, mentions, article, _PASSING):
                continue
            reported = sorted(reported + mentions)
            # A pack lists a subject's more exact names last, as H5N1 after bird flu.
            clearest = min(mentions, key=lambda hit: (hit.errors, -hit.rank))
            parts = [_part(described.subject, clearest, words)]
            places = language.places(words) if places is None else places
            source = language.source(self._country)
            if place := _likeliest_place(places, mentions, article, source):
                parts.append(_part("location", place, words))
            elif source:
                parts.append(Part("location", 0, 0, source))
            parts += _nearest_entity(text.places, words, mentions)
            if counts := near(cues.counts, mentions, article, NEAR):
                parts.append(_part(described.count, counts[0], words))
            yield Finding(described.type, parts, chance)


class Language:
    """A pack's lexicons for one language. Most pages need only the subjects, so the rest wait."""

    def __init__(self, wording: Wording, code: str) -> None:
        self._wording, self._code = wording, code
        self._subjects, self._endings = Subjects(wording), entries(wording.endings)
        self._doubtful = set(entries(wording.doubtful))

    def read(self, text: Text, words: Words) -> tuple[Words, Cues, list[Candidate]]:
        words, mentions = self._subjects.find(words)
        if not mentions:
            return words, Cues((), (), (), ()), []
        signs, hints, against = (lexicon.find(words) for lexicon in self._cues)
        cues = Cues(signs, hints, against, list(self._counts.find(words)))
        candidates, any_cues, damage = [], sorted([*signs, *hints]), damage_of(text.content)
        for article in _articles(text, words):
            within = slice(*(bisect_left(mentions, (at,)) for at in (article.start, article.end)))
            for passage in _passages(mentions[within]):
                misread = all(hit.errors for hit in passage)
                # A name alone reports nothing, and a misread one may be another word.
                if not near(signs if misread else any_cues, passage, article, 2 * NEAR):
                    continue
                doubtful = misread or passage[0].value in self._doubtful
                candidates.append(
                    Candidate(passage, article, weigh(passage, article, cues, doubtful, damage))
                )
        return words, cues, candidates

    def places(self, words: Words) -> list[Hit]:
        """A place needs its capital: `Turkey` is not `turkey`."""
        return [hit for hit in self._places.find(words) if not words.printed[hit.first].islower()]

    def source(self, country: str) -> str:
        return self._countries.get(country or self._wording.country.upper(), [""])[0]

    @functools.cached_property
    def _cues(self) -> list[Lexicon]:
        lists = self._wording.signs, self._wording.hints, self._wording.against
        return [Lexicon(((cue, cue) for cue in entries(each)), self._endings) for each in lists]

    @functools.cached_property
    def _counts(self) -> Counts:
        return Counts(self._wording)

    @functools.cached_property
    def _countries(self) -> dict[str, list[str]]:
        return gazetteer.countries(self._wording, self._code)

    @functools.cached_property
    def _places(self) -> Lexicon:
        terms = [(name, names[0]) for names in self._countries.values() for name in names]
        for name, code in gazetteer.provinces(self._wording, self._code):
            terms.append((name, self._countries[code][0]))
        return Lexicon(terms, self._endings, tolerant=False)


def _articles(text: Text, words: Words) -> Iterator[Article]:
    def word_at(offset: int) -> int:
        return bisect_left(words.spans, (offset,))

    paragraphs = [*text.paragraphs, len(text.content)]
    for start, end in pairwise([*text.articles, len(text.content)]):
        following = paragraphs[min(bisect_right(paragraphs, start), len(paragraphs) - 1)]
        first, title_end = word_at(start), word_at(following)
        yield Article(
            first, title_end if title_end - first <= _LONGEST_TITLE else first, word_at(end)
        )


def _passages(mentions: Sequence[Hit]) -> list[list[Hit]]:
    by_subject: dict[str, list[list[Hit]]] = defaultdict(list)
    for mention in mentions:
        passages = by_subject[mention.value]
        if not passages or mention.first - passages[-1][-1].end > _LONGEST_GAP:
            passages.append([])
        passages[-1].append(mention)
    return [passage for passages in by_subject.values() for passage in passages]


def _likeliest_place(
    places: list[Hit], mentions: list[Hit], article: Article, source: str
) -> Hit | None:
    """Each mention of a country, or of a place in it, votes. None is a win for the source's."""
    around = near(places, mentions, article, _LONGEST_GAP)
    votes = Counter({source: _SOURCE_VOTES} if source else {})
    for voters in (around, near(around, mentions, article, NEAR)):
        votes.update(place.value for place in voters)
    for place in near(around, mentions[:1], article, 2 * NEAR):
        votes[place.value] += _OPENING_VOTES
    winner = max(votes, key=votes.__getitem__, default=None)
    named = (place for place in around if place.value == winner)
    return min(named, key=lambda place: abs(place.first - mentions[0].first), default=None)


def _nearest_entity(
    places: Sequence[tuple[int, int]], words: Words, mentions: list[Hit]
) -> list[Part]:
    """The town or street itself, which no list of countries has."""
    for mention in mentions:
        start, end = words.span(max(mention.first - NEAR // 2, 0), mention.end)
        end = words.spans[min(mention.end + NEAR // 2, len(words.spans) - 1)][1]
        if close := places[bisect_left(places, (start,)) : bisect_left(places, (end,))]:
            middle = words.spans[mention.first][1]
            return [Part("place", *min(close, key=lambda span: abs(span[0] - middle)))]
    return []


def _part(role: str, hit: Hit, words: Words) -> Part:
    return Part(role, *words.span(hit.first, hit.end), hit.value)
