"""The links of a Wikipedia XML dump: what each article is called in others, and in what words."""

import html
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from lxml import etree

from foxing.errors import BadItem

_LINK = re.compile(r"\[\[([^\[\]|\n]{1,200})(?:\|([^\[\]\n]{0,200}))?\]\]([a-zäöüßéèêàç]*)")
_ASIDES = re.compile(r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*(?<!/)>.*?(?:</ref>|\Z)", re.DOTALL)
_BRACES = re.compile(r"\{\{|\}\}")
_MARKUP = re.compile(r"''+|<[^<>]{0,200}>|\[https?://[^\]\n]{0,500}\]|\[\[|\]\]")
# Not after an initial or "St.", and not inside a link.
_SENTENCE_END = re.compile(r"(?<=[\w\])]{3}[.!?]) +(?![^\[\]\n]{0,200}\]\])|\n")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_LONGEST_SENTENCE = 400
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


class Anchor(NamedTuple):
    target: str
    text: str
    sentence: str


class Article(NamedTuple):
    language: str
    title: str
    #: The title that it leads to, if it is a redirect.
    redirect: str
    anchors: list[Anchor]
    opening: str


def read_articles(file: IO[bytes]) -> Iterator[Article]:
    pages = etree.iterparse(file, tag="{*}page", resolve_entities=False, no_network=True)
    try:
        for _, page in pages:
            root = page.getparent()
            if page.findtext("{*}ns") == "0":
                yield _article(page, _language(root))
            root.remove(page)
    except etree.XMLSyntaxError as error:
        raise BadItem(f"it is not well-formed XML, and may be cut short: {error}") from error


def _language(root: etree._Element) -> str:
    """As Wikidata names the site: Simple English is `simple`, though its text is `en`."""
    site = root[0].findtext("{*}dbname") or ""
    return site.removesuffix("wiki").replace("_", "-") or root.get(_XML_LANGUAGE, "")


def _article(page: etree._Element, language: str) -> Article:
    title = page.findtext("{*}title") or ""
    if (redirect := page.find("{*}redirect")) is not None:
        return Article(language, title, _title(redirect.get("title", "")), [], "")
    revisions = page.findall("{*}revision/{*}text")
    text = _ASIDES.sub("", revisions[-1].text or "") if revisions else ""
    anchors, opening = [], ""
    for sentence in _SENTENCE_END.split(_without_templates(text)):
        if links := _LINK.findall(sentence):
            plain = _plain(_LINK.sub(_shown, sentence))[:_LONGEST_SENTENCE]
            # The first sentence sets the article's subject in bold.
            opening = opening or (plain if "'''" in sentence else "")
            for target, shown, trail in links:
                if "#" not in target and (name := _plain(shown or target)):
                    anchors.append(Anchor(_title(target), name + trail, plain))
    return Article(language, title, "", anchors, opening)


def _without_templates(text: str) -> str:
    kept, depth, start = [], 0, 0
    for brace in _BRACES.finditer(text):
        if not depth:
            kept.append(text[start : brace.start()])
        depth = depth + 1 if brace[0] == "{{" else max(depth - 1, 0)
        start = brace.end()
    return "".join([*kept, "" if depth else text[start:]])


def _shown(link: re.Match[str]) -> str:
    return (link[2] or link[1]) + link[3]


def _plain(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", text)).split())


def _title(target: str) -> str:
    title = " ".join(html.unescape(target).replace("_", " ").split())
    return title[:1].upper() + title[1:]


def name_in(title: str) -> str:
    """Perth, of "Perth (Scotland)"."""
    return _QUALIFIER.sub("", title)
