"""CoNLL: a token a line, in any layout of columns, with blank lines between sentences."""

import re
from collections import Counter

from foxing.document.formats.corpus.table import NO_LINK, Article, Table, Token
from foxing.errors import BadItem

_TAG = re.compile(r"O|[BIESUL][-_]\S+")
_LINK = re.compile(r"NIL|Q\d+|https?://\S+")
_INDEX = re.compile(r"\d+([-.]\d+)?")
_NEW_ARTICLE = re.compile(r"-DOCSTART-|#\s*newdoc\b")
# CoNLL-2003 has phrase chunks, which look like entity tags, in the column before those.
_PHRASE_TAGS = frozenset({"B-NP", "I-NP", "B-VP", "I-VP"})
# A tag in quotes, or after a comma or a semicolon.
_SAVED_AS_CSV = re.compile(rf'[,;"](?:{_TAG.pattern})(?:[,;"]|$)')


def read(lines: list[str], tag_column: int | None = None) -> Table:
    """`tag_column` counts from 0. Without it, the column is found by what it holds."""
    plain = [line for line in lines if line.strip() and not line.startswith("#")]
    separator = "\t" if 2 * sum("\t" in line.strip() for line in plain) > len(plain) else " "
    rows = [_cells(line, separator) for line in plain if not _NEW_ARTICLE.match(line)]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    rows = [row for row in rows if len(row) == width]
    numbered = width > 1 and all(_INDEX.fullmatch(row[0]) for row in rows)
    text_column = int(numbered and not all(_TAG.fullmatch(row[1]) for row in rows))
    if tag_column is None:
        tag_column = _find_tags(rows, range(text_column + 1, width))
        if tag_column is None:
            _refuse_hidden_tags(plain, rows)
    elif not text_column < tag_column < width:
        raise BadItem(f"it has {width} columns, and number {tag_column + 1} cannot hold the tags")
    link_column = None if tag_column is None else _find_links(rows, tag_column, width)

    articles = [Article()]
    for number, line in enumerate(lines):
        cells, tokens = _cells(line, separator), articles[-1].tokens
        if _NEW_ARTICLE.match(line):
            articles.append(Article(name=line.partition("=")[2].strip()))
        elif not line.strip():
            if tokens:
                tokens[-1].after = " \n" if tokens[-1].text[-1:].isalnum() else "\n\n"
        elif line.startswith("#") and (numbered or not _is_row(cells, width, tag_column)):
            continue
        else:
            if width == 2 and tag_column and not numbered:
                cells = _token_and_tag(cells)
            if len(cells) < width or (separator == " " and len(cells) > width):
                raise BadItem(
                    f"line {number + 1} has {len(cells)} columns, where the others have {width}; "
                    "a corpus has a token and its tags on each line"
                )
            tag = "O" if tag_column is None else cells[tag_column]
            link = "" if link_column is None else cells[link_column]
            tokens.append(Token(number, cells, cells[text_column], tag, link=link))
    articles = [article for article in articles if article.tokens]
    linked = [] if link_column is None else [link_column]
    return Table(lines, articles, separator, tag_column, (), linked, link_column=link_column)


def _cells(line: str, separator: str) -> list[str]:
    row = line.rstrip("\r\n\t ")
    return row.split("\t") if separator == "\t" else re.split(r"[ \t]+", row.lstrip(" "))


def _token_and_tag(cells: list[str]) -> list[str]:
    """Corpora that were corrected by hand have tokens with a space in them, or with no tag."""
    if len(cells) == 2:
        return cells
    if len(cells) > 2 and _TAG.fullmatch(cells[-1]):
        return [" ".join(cells[:-1]), cells[-1]]
    return [" ".join(cells), "O"]


def _is_row(cells: list[str], width: int, tag_column: int | None) -> bool:
    """Whether a line that begins with `#` is a token, and not a comment."""
    return len(cells) == width and (tag_column is None or bool(_TAG.fullmatch(cells[tag_column])))


def _find_tags(rows: list[list[str]], columns: range) -> int | None:
    """Of several columns of tags, such as layers of nesting, the first that has mentions."""
    candidates = []
    for column in columns:
        values = Counter(row[column] for row in rows)
        tagged = sum(count for value, count in values.items() if _TAG.fullmatch(value))
        # Bare types, as in `Leith LOC`, leave only the O to go by.
        if 2 * tagged > len(rows) and _PHRASE_TAGS.isdisjoint(values):
            candidates.append((len(values) == 1, column))
    return min(candidates)[1] if candidates else None


def _refuse_hidden_tags(lines: list[str], rows: list[list[str]]) -> None:
    """Such a file would pass for one of tokens alone."""
    if 2 * sum(bool(_SAVED_AS_CSV.search(line.rstrip())) for line in lines) > len(lines):
        raise BadItem("it is saved as CSV; part its columns by tabs, with no quotes around cells")
    if rows and len(rows[0]) > 1 and _find_tags(rows, range(1)) is not None:
        raise BadItem("its first column holds tags; put the tokens first")


def _find_links(rows: list[list[str]], tag_column: int, width: int) -> int | None:
    """A column after the tags that is blank outside mentions, and has NIL, a QID or a URL."""
    for column in range(tag_column + 1, width):
        filled = [row for row in rows if row[column] not in NO_LINK]
        if all(row[tag_column] != "O" for row in filled) and any(
            _LINK.fullmatch(link) for row in filled for link in row[column].split("|")
        ):
            return column
    return None
