import subprocess
from pathlib import Path

from foxing.api.search import search_run, write_synonyms
from tests.search.folders import export_texts
from tests.support.needs import missing

PAGES = [
    *("to Rotterdam", "to Rottcrdam", "to Rot terdam", "terdam rot"),
    *("die Hauptstraße", "die Hanptstraße", "die Hauptſtraße", "the horse", "the house"),
]


def test_rules_lead_one_way_from_a_word_to_its_misreadings(tmp_path, foxing_cli):
    export_texts(tmp_path, *PAGES)
    out = tmp_path / "synonyms.txt"
    assert foxing_cli("search", tmp_path, "--synonyms", out).returncode == 0
    rules = dict(line.split(" => ") for line in out.read_text("utf-8").splitlines())
    assert set(rules["rotterdam"].split(", ")) == {"rotterdam", "rottcrdam", "rot terdam"}
    assert not rules.keys() & {"rottcrdam", "horse", "house"}
    (tmp_path / "log.txt").write_text("Rotterdam, #1 => a\\b")
    assert write_synonyms(tmp_path, out, log=tmp_path / "log.txt") == 1


def test_lucene_finds_with_the_file_what_foxing_finds(tmp_path):
    parts = ("core", "analyzers-common")
    jars = [jar for part in parts for jar in Path("/usr/share/java").glob(f"lucene-{part}-8*.jar")]
    if not jars:
        missing("Debian's liblucene8-java is not installed")
    queries = ["Rotterdam", "Hauptstraße", "horse"]
    write_synonyms(export_texts(tmp_path, *PAGES), tmp_path / "synonyms.txt", queries)
    (tmp_path / "pages.txt").write_text("\n".join(PAGES), "utf-8")
    (tmp_path / "queries.txt").write_text("\n".join(queries), "utf-8")
    program = Path(__file__).with_name("Synonyms.java")
    counts = subprocess.check_output(["java", "-cp", ":".join(map(str, jars)), program, tmp_path])
    ours = [search_run(tmp_path, query).total for query in queries]
    assert list(map(int, counts.split())) == ours == [3, 3, 1]
