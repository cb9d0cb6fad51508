"""HIPE's TSV, of 2020 and 2022. It has no quoting: a token may be `"` or `#`."""

import re

from foxing.document.formats.corpus.table import Article, Table, Token
from foxing.errors import BadItem

TAG_COLUMN, LINK_COLUMN, FLAG_COLUMN = "NE-COARSE-LIT", "NEL-LIT", "MISC"

_METADATA = re.compile(r"#\s*(?:hipe2022:)?(document_id|language|date)\s*=\s*(.*?)\s*$")
_HEADER = re.compile(r"TOKEN *\t *NE-", re.IGNORECASE)
_DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")
_SPELLINGS = {"PER": "pers", "LOC": "loc", "ORG": "org", "PROD": "prod", "TIME": "time"}


def is_hipe(lines: list[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return bool(_HEADER.match(first)) and TAG_COLUMN in first.upper()


def read(lines: list[str]) -> Table:
    columns: list[str] = []
    articles = [Article()]
    for number, line in enumerate(lines):
        # A spreadsheet pads comments and blank lines with tabs.
        row = line.rstrip("\r\n\t ")
        if row.startswith("#") and (row[1:2] == " " or "\t" not in row):
            _note(row, articles)
        elif _HEADER.match(row):
            columns = [name.strip().upper() for name in row.split("\t")]
        elif row:
            articles[-1].tokens.append(_token(number, line.rstrip("\r\n").split("\t"), columns))
    labelled = [at for at, name in enumerate(columns) if name.startswith(("NE-", "NEL-"))]
    articles = [article for article in articles if article.tokens]
    tags = columns.index(TAG_COLUMN)
    links = columns.index(LINK_COLUMN) if LINK_COLUMN in columns else None
    return Table(lines, articles, "\t", tags, columns, labelled, _SPELLINGS, links)


def _note(comment: str, articles: list[Article]) -> None:
    if match := _METADATA.match(comment):
        # In 2020 the language comes before the id, and in 2022 after it.
        if articles[-1].tokens:
            articles.append(Article())
        if match[1] == "language":
            articles[-1].language = match[2]
        elif match[1] == "date":
            articles[-1].date = date[0] if (date := _DATE.match(match[2])) else ""
        else:
            articles[-1].name = match[2]


def _token(number: int, cells: list[str], columns: list[str]) -> Token:
    if len(cells) <= columns.index(TAG_COLUMN):
        raise BadItem(f"line {number + 1} has no {TAG_COLUMN} column; tabs must part the columns")
    named = dict(zip(columns, cells, strict=False))
    flags, link = named.get(FLAG_COLUMN, ""), named.get(LINK_COLUMN, "")
    joined = "NoSpaceAfter" in flags and "EndOfSentence" not in flags
    after = "\n" if "EndOfLine" in flags else "" if joined else " "
    return Token(number, cells, cells[0], cells[columns.index(TAG_COLUMN)], after, link)
