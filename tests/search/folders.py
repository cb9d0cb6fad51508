"""Folders to search, made without running an engine."""

from contextlib import closing

from foxing.runtime.results.database import Database, sqlite_url
from foxing.runtime.results.mirror import mirrored
from tests.report.items import done


def page(name, text, date="", entities=()):
    item = done(name, text, entities=entities, id=name)
    item.document.date = date
    return item


def export(folder, *items):
    """The folder then holds these items and no others."""
    with closing(Database(sqlite_url(folder / ".foxing" / "results.sqlite"))) as database:
        list(mirrored(items, database, "default"))
    return folder


def export_texts(folder, *texts):
    return export(folder, *(page(str(at), text) for at, text in enumerate(texts)))


def names(results):
    return [hit.name for hit in results.hits]
