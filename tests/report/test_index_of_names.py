from foxing.report.names import NameIndex
from foxing.report.records import record_of
from foxing.v1.item_pb2 import Item


def groups(**counts):
    index = NameIndex()
    for name, count in counts.items():
        entities = [{"type": "LOC", "text": name.replace("_", " ")}] * count
        index.add(record_of(Item(name=name, document={"entities": entities})))
    return [[spelling for spelling, _ in name.spellings] for name in index.names()]


def test_misreadings_join_the_name_that_they_are_of():
    assert groups(Rotterdam=9, ROTTERDAM=3, Rotterdarn=2, Rotterdan=1, Roterdam=1) == [
        ["Rotterdam", "ROTTERDAM", "Rotterdarn", "Rotterdan", "Roterdam"]
    ]


def test_short_names_numbers_and_equally_common_names_stay_apart():
    assert len(groups(Bern=30, Born=1, Louis_XIV=30, Louis_XV=1, Hamburg=9, Homburg=7)) == 6


def test_mentions_go_by_their_link_before_their_spelling():
    mentions = [("Genève", "Q71"), ("Genf", "Q71"), ("Paris", "Q90"), ("Paris", "Q830149")]
    mentions += [("Orrock", "NIL"), ("ORROCK", "NIL"), ("Voss", "NIL")]
    entities = [{"type": "LOC", "text": text, "links": [{"id": id}]} for text, id in mentions]
    index = NameIndex()
    index.add(record_of(Item(name="quay", document={"entities": entities})))
    assert [(name.mentions, name.link and name.link.id) for name in index.names()] == [
        *[(2, "Q71"), (2, None), (1, "Q90"), (1, "Q830149"), (1, None)]
    ]
