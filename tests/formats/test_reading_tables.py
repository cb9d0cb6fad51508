import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.formats.rows import NoHeader, parse_rows, read_rows
from foxing.errors import BadItem

CLEAN = 'id,label\nA1,Zürich\nA2,"Voss, Ada"\n'


def labels(path):
    return [(row["id"], row["label"]) for row in read_rows(path, ["id", ("label", "name")])]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "ID\tName\r\nA1\tZürich\r\nA2\tVoss, Ada\r\n".encode("utf-16"),
        "sep=;\nOur list;;\n;;\n Label ;Id;\nZürich;A1;\n;;\n Label ;Id;\nVoss, Ada;A2;".encode(),
        'id, name, label\nA1, x, Zürich \nA2, y, "Voss, Ada"'.encode(),
        f"```csv\n{CLEAN}```\n".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.csv").write_bytes(saved)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(saved))
    expected = [("A1", "Zürich"), ("A2", "Voss, Ada")]
    assert labels(tmp_path / "a.csv") == labels(tmp_path / "a.csv.gz") == expected


@pytest.mark.parametrize(
    ("saved", "kind", "message"),
    [
        (CLEAN.encode("cp1252"), BadItem, "line 2 is not UTF-8"),
        (b"id,label\n\nA2,Voss, Ada", BadItem, "line 3 has more cells"),
        (b'id,label\nA1,"Voss\nA2,Leith', BadItem, "line 2 has a stray or unclosed quote"),
        (b"id,label,Label\n", BadItem, "two columns"),
        (b"A1,Leith", NoHeader, "'id' and 'label' or 'name'"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, saved, kind, message):
    (tmp_path / "a.csv").write_bytes(saved)
    with pytest.raises(kind, match=rf"a\.csv: .*{message}"):
        labels(tmp_path / "a.csv")


cells = st.text('aé,;|\t"\n ', max_size=5).map("x{}x".format)


@given(st.lists(st.tuples(cells, cells)), st.sampled_from(",;\t"))
def test_any_cells_come_back_as_they_were_written(rows, separator):
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows([("a", "b"), *rows])
    assert [(row["a"], row["b"]) for row in parse_rows(saved.getvalue(), ["a"])] == rows
