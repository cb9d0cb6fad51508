import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.confusions import ConfusionModel
from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.linker import Linker
from foxing.extract.linking.names import parse_name
from foxing.v1.document_pb2 import Document


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("LOC Leith", "l12"),
        ("LOC LEITH,", "l12"),
        ("LOC Lcith", "l12"),
        ("LOC Rotterdarn", "l20"),
        ("LOC Copcnhagcn", "l05"),
        ("LOC Ham burg", "l10"),
        ("LOC Liſſabon", "l14"),
        ("LOC Liffabon", "l14"),
        ("LOC Reikiavik", "l19"),
        ("LOC Hamburgs", "l10"),
        ("LOC la ville de Genève", "l08"),
        ("LOC Whitby, Ontario", "l22"),
        ("PER Captain James Orrock", "p09"),
        ("PER Professor Whitlock", "p14"),
        ("PER le maire, M. Etienne Marchal", "p08"),
        ("PER Miss H. Carmody", "p02"),
        ("PER Mr. John Dunbar", "NIL"),
        ("PER Leith", "NIL"),
        ("ORG the Bank of Glasgow", "NIL"),
        ("LOC Leeds", "NIL"),
        ("LOC Berlin", "NIL"),
        ("TIME Leith", "NIL"),
    ],
)
def test_a_name_is_linked_however_it_is_printed_and_no_other(
    authorities, answers, mention, expected
):
    assert answers(authorities, f"[{mention}]") == [expected]


def test_the_date_tells_namesakes_apart(authorities, answers):
    assert answers(authorities, "[PER Thomas Reid]", date="1898-03") == ["p11"]
    assert answers(authorities, "[PER Thomas Reid]", date="1985") == ["p12"]
    assert answers(authorities, "[PER Thomas Reid]", date="1790") == ["NIL"]


def test_the_context_tells_namesakes_apart(authorities, answers):
    assert answers(authorities, "The vessel will be surveyed by [PER Thomas Reid].") == ["p11"]
    assert answers(authorities, "[PER Thomas Reid] sang, and played the organ.") == ["p12"]


def test_the_other_places_tell_namesakes_apart(authorities, answers):
    assert answers(authorities, "[LOC Bergen] [LOC Lerwick]")[0] == "l02"
    assert answers(authorities, "[LOC Bergen] [LOC Hamburg]")[0] == "l03"


def test_what_a_name_usually_means_wins(built, answers):
    kb = built({"a.tsv": "surface\tqid\ttype\tcount\nPerth\tQ1\tloc\t2\nPerth\tQ2\tloc\t40\n"})
    assert answers(kb, "[LOC Perth]") == ["Q2"]


def test_a_short_name_takes_the_link_of_the_full_one_before_it(authorities, answers):
    apart = " and so on." * 60
    text = f"The organist [PER Thomas Reid] sang.{apart} [PER Mr. Reid] surveyed a vessel."
    assert answers(authorities, text) == ["p12", "p12"]
    assert answers(authorities, text.replace("Mr. Reid", "Mr. T. Rcid")) == ["p12", "p12"]
    text = "[PER Mrs. Whitlock] [PER Mr. John Whitlock] [PER Mr. Whitlock] [PER Mrs. Whitlock]"
    first, *others = answers(authorities, text)
    assert others == ["NIL", "NIL", first]
    assert answers(authorities, "[PER John Whitlock] [PER Mr. E. Whitlock]") == ["NIL", "p14"]


def test_a_wife_is_not_her_husband(built, answers):
    kb = built({"a.csv": "id,label,type,sex\n1,Adam Reid,PER,m\n2,Anne Keane,PER,female\n"})
    text = "[PER Adam Reid] [PER Mrs. Reid] [PER Mrs. Adam Reid] [PER Anne Keane] [PER Mrs. Keane]"
    assert answers(kb, text) == ["1", "NIL", "NIL", "2", "2"]


def test_links_have_a_label_an_address_and_runners_up(built, linked):
    kb = built({"a.csv": "id,label,uri\nQ90,Paris,\nn 79,Paris,https://example.org/n79\n"})
    links = linked(kb, "[LOC Paris]")[0].links
    assert {(link.id, link.label, link.uri) for link in links} == {
        ("Q90", "Paris", "http://www.wikidata.org/entity/Q90"),
        ("n 79", "Paris", "https://example.org/n79"),
        ("NIL", "", ""),
    }
    assert sum(link.confidence for link in links) == pytest.approx(1)


def test_a_link_from_the_source_is_kept_and_handed_on(authorities):
    document = Document(text="Thomas Reid, Reid")
    document.entities.add(end=11, type="PER", text="Thomas Reid").links.add(id="Q7")
    document.entities.add(start=13, end=17, type="PER", text="Reid")
    Linker(authorities)(document)
    assert [[link.id for link in each.links] for each in document.entities] == [["Q7"], ["Q7"]]


def test_a_collection_s_own_confusions_are_used(built, answers, tmp_path):
    files = {"a.csv": "id,label,type\n1,Aberdeen,LOC\n"}
    assert answers(built(files), "[LOC Xberxeen]") == ["NIL"]
    model = ConfusionModel()
    model.counts.update({("A", "X"): 30, ("d", "x"): 30})
    (tmp_path / "own.json").write_bytes(model.to_json())
    assert answers(built(files, confusions=tmp_path / "own.json"), "[LOC Xberxeen]") == ["1"]


def test_other_scripts_are_linked(built, answers):
    kb = built({"a.csv": "id,label,type\n1,Архангельск,LOC\n2,Αθήνα,LOC\n3,北京,LOC\n"})
    assert answers(kb, "[LOC Архангельскъ] [LOC ΑΘΗΝΑ] [LOC 北京]") == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "forenames", "surname"),
    [
        ("Mr. King", (), "king"),
        ("John M. Reid, Esq.", ("john", "m"), "reid"),
        ("le général Charles de Gaulle", ("charles",), "gaulle"),
        ("der Staatssekretär Otto Weil", ("otto",), "weil"),
        ("Thomas Reid of Glasgow", ("thomas",), "reid"),
        ("King Louis XIV", (), ""),
    ],
)
def test_a_personal_name_is_taken_apart(text, forenames, surname):
    name = parse_name(text, Kind.PER)
    assert (name.forenames, name.surname) == (forenames, surname)


_WORDS = st.sampled_from(["Mr.", "Thomas", "Reid", "Leith", "of", ",", "T.", "Bergen", "ʼ", "II"])
_TEXTS = st.lists(_WORDS | st.text(max_size=6), max_size=5).map(" ".join)


@given(st.lists(st.tuples(_TEXTS, st.sampled_from(["PER", "LOC", "ORG", "SHIP", ""])), max_size=6))
def test_any_mention_gets_ranked_links(authorities, mentions):
    document = Document(entities=[{"text": text, "type": kind} for text, kind in mentions])
    Linker(authorities)(document)
    for entity in document.entities:
        chances = [link.confidence for link in entity.links]
        assert chances == sorted(chances, reverse=True)
        assert 0 < sum(chances) <= 1.0001
