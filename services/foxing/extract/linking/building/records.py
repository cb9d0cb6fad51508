"""What one source says of one entry. Records with the same id are merged."""

import enum

import msgspec

from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.names import parse_name
from foxing.extract.linking.vocabulary import ARTICLES


class Origin(enum.IntEnum):
    TABLE = 0
    CORPUS = 1
    WIKIPEDIA = 2


class Use(msgspec.Struct, array_like=True, gc=False):
    """A text was seen to call the entry so."""

    text: str
    origin: Origin
    language: str = ""
    count: int = 1
    kind: int = 0
    #: 0 where the text has no date.
    era: int = 0
    stems: list[int] = []

    def forms(self) -> list[str]:
        """Its keys: the whole, the name proper, and the surname. No two are equal."""
        name = parse_name(self.text, Kind(self.kind))
        # "Canton of Bern" says nothing of what "Bern" means.
        if self.kind != Kind.PER and not ARTICLES.issuperset(set(name.words) - set(name.core)):
            return [name.whole]
        return [name.whole, *sorted(name.short_forms(), key=len, reverse=True)]


class Record(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    #: Each with its language, or "". The first is the label.
    names: list[tuple[str, str]] = []
    uses: list[Use] = []
    uri: str = ""
    kinds: int = 0
    #: Descriptions, and sentences about it.
    texts: list[str] = []
    sitelinks: int = 0
    population: int = 0
    position: tuple[float, float] | None = None
    start: int | None = None
    end: int | None = None
    sex: str = ""
    #: Its Wikipedia articles, each as a language and a title.
    articles: list[tuple[str, str]] = []
    #: The Wikidata classes that it is an instance of. None in a record from elsewhere.
    classes: list[str] | None = None
