import json
import re
from pathlib import Path

import pytest

import foxing
from foxing.extract.linking.linker import Linker
from foxing.v1.document_pb2 import Document

AUTHORITIES = Path(__file__).parents[2] / "examples" / "authorities.csv"


@pytest.fixture(scope="session")
def authorities(tmp_path_factory):
    path = tmp_path_factory.mktemp("kb") / "authorities.kb"
    foxing.build_kb(AUTHORITIES, path)
    return path


@pytest.fixture
def built(tmp_path):
    """Builds a base of files given by name and content. A list is written as JSON Lines."""

    def build(files, **options):
        for name, content in files.items():
            if isinstance(content, list):
                content = "\n".join(map(json.dumps, content))
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        foxing.build_kb([tmp_path / name for name in files], tmp_path / "base.kb", **options)
        return tmp_path / "base.kb"

    return build


@pytest.fixture(scope="session")
def linked():
    """Links a text whose mentions are marked as [LOC Leith], and returns its entities."""

    def link(kb, marked, **fields):
        document = Document(**fields)
        for before, kind, name in re.findall(r"([^\[]*)(?:\[(\w+) ([^\]]*)\])?", marked):
            start = len(document.text) + len(before)
            document.text += before + name
            if kind:
                document.entities.add(start=start, end=len(document.text), type=kind, text=name)
        Linker(kb)(document)
        return document.entities

    return link


@pytest.fixture(scope="session")
def answers(linked):
    return lambda *given, **fields: [each.links[0].id for each in linked(*given, **fields)]
