"""Tables whose tags mark triggers: Histo, LitBank, DAnIEL by token, or one's own."""

from dataclasses import replace

from foxing.document.events import TRIGGER, Arguments
from foxing.document.formats.corpus.table import Article, Table
from foxing.document.tags import split_tag
from foxing.v1.document_pb2 import Document

# Nothing else tells these corpora from tables of entities. Histo's TIME is also a type of entity.
_TRIGGER_TYPES = frozenset(
    {"EVENT", "EVENT_MENTION", "DIS", "ACTION", "AUTHORITYLAW", "CLOTHES", "COMMUNICATION"}
    | {"EDUCATION", "EMOTIONSEVALUATIONS", "ENTERTAINMENTART", "ENVIRONMENT", "EXISTENCECAUSATION"}
    | {"FAITH", "FOODFARMING", "HOSTILITY", "LIFEHEALTH", "MATTER", "MENTAL", "PHYSICALSENSATIONS"}
    | {"POSSESSION", "SOCIAL", "SPACEMOVEMENT", "TRADEWORK"}
)
_COMPANIONS = ({"LOC"}, {"TIME", "MEASURE"})


def marks_triggers(table: Table) -> bool:
    types = {split_tag(tag)[1] for tag in {token.tag for token in table.tokens()}} - {""}
    others = types - _TRIGGER_TYPES
    return others != types and others <= _COMPANIONS["DIS" not in types]


def read(table: Table) -> list[Document]:
    documents = [_parted(article).document() for article in table.articles]
    # Entity types come in capitals, but an event's type keeps its corpus's spelling.
    spelled = {kind.upper(): kind for kind in (split_tag(t.tag)[1] for t in table.tokens())}
    for document in documents:
        argument = Arguments(document)
        for entity in document.entities:
            trigger = argument(TRIGGER, entity.start, entity.end)
            document.events.add(type=spelled.get(entity.type, entity.type), arguments=[trigger])
        del document.entities[:]
    return documents


def _parted(article: Article) -> Article:
    """LitBank's triggers are single words, so two in a row are two."""
    tokens = [
        replace(each, tag="B-EVENT") if each.tag == "EVENT" else each for each in article.tokens
    ]
    return replace(article, tokens=tokens)
