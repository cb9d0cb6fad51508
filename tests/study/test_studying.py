import json
import shutil

import msgspec
import pytest

import foxing
from foxing.api.study import study
from foxing.degrade.render.pages import Style
from foxing.document.confusions import ConfusionModel
from foxing.document.formats.corpus import read_annotated
from foxing.errors import BadItem, WrongCall
from foxing.runtime.embedded import EmbeddedHost
from tests.support.cluster import Cluster
from tests.support.servers import ROOT

CORPUS = ROOT / "examples/corpus.conll"
SMALL = {"lang": "en", "limit": 150, "workers": 1, "conditions": "LEV-0,character:2"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory, foxing_cli):
    out = tmp_path_factory.mktemp("study")
    flags = "--lang=en", "--conditions=LEV-0,LEV-MIX", "--engine=tesseract", "--engine=default"
    done = foxing_cli("study", CORPUS, *flags, "--workers=2", "--out", out)
    assert done.returncode == 0, done.stderr
    return out, done


@pytest.fixture
def submitted(monkeypatch):
    """The first stage of each item that reaches a worker."""
    stages, submit = [], EmbeddedHost.submit

    def noting(host, item, on_result):
        stages.append(item.route[0].stage)
        submit(host, item, on_result)

    monkeypatch.setattr(EmbeddedHost, "submit", noting)
    return stages


def rows_of(out):
    rows = json.loads((out / "study.json").read_text())["rows"]
    return {(row["condition"], row["engine"]): row for row in rows}


def test_one_command_gives_the_papers_figures(finished):
    out, done = finished
    rows = rows_of(out)
    assert len(rows) == 4
    sharp, mixed = rows["LEV-0", "tesseract"], rows["LEV-MIX", "tesseract"]
    assert sharp["cer"] < 0.01
    assert 0.04 < mixed["cer"] < 0.10
    assert mixed["wer"] > mixed["cer"]
    assert mixed["damaged"] > sharp["damaged"]
    assert mixed["delta"] == pytest.approx(sharp["f1"] + sharp["delta"] - mixed["f1"])
    assert mixed["delta_interval"][0] <= mixed["delta"] <= mixed["delta_interval"][1]
    assert rows["LEV-MIX", "default"]["cer"] < mixed["cer"]
    assert "LEV-MIX" in done.stdout
    page = (out / "report.html").read_text()
    assert (page.count("<img"), page.count("<svg")) == (2, 2)


def test_the_clean_score_is_that_of_tag_and_score(finished, tmp_path):
    (tmp_path / "tagged.conll").write_text(foxing.tag(CORPUS, lang="en"))
    by_type = foxing.score_entities(CORPUS, tmp_path / "tagged.conll")["nerc"]["strict"]["by_type"]
    [clean] = json.loads((finished[0] / "study.json").read_text())["clean"]
    for count in ("tp", "fp", "fn"):
        assert clean[count] == sum(by_type[kind][count] for kind in ("PER", "LOC", "ORG"))


def test_the_export_has_every_mention_and_the_images_that_were_read(finished, tmp_path):
    out = finished[0]
    noisy = read_annotated(out / "noisy/LEV-MIX/tesseract/corpus/corpus.conll")
    gold = read_annotated(CORPUS)
    assert [len(each.entities) for each in noisy] == [len(each.entities) for each in gold]
    lines = (out / "noisy/LEV-MIX/tesseract/alignments.jsonl").read_text().splitlines()
    pairs = [json.loads(line)["characters"] for line in lines]
    assert ["".join(clean for clean, _ in each) for each in pairs] == [each.text for each in gold]
    again = foxing.run(
        out / "images/LEV-MIX", tmp_path, truth=out / "pages", lang="en", steps="text", workers=1
    )
    assert again.summary.cer == rows_of(out)["LEV-MIX", "default"]["cer"]


def test_the_engines_confusions_are_exported_to_train_with(finished):
    exported = finished[0] / "noisy/LEV-MIX/tesseract/confusions.json"
    assert ConfusionModel.from_json(exported.read_bytes()).counts.total() > 50


def test_a_further_extractor_reads_no_page_again(finished, scripted, submitted, tmp_path):
    out = shutil.copytree(finished[0], tmp_path / "moved")
    job = {"lang": "en", "conditions": "LEV-MIX", "engines": ["tesseract"], "workers": 1}
    result = study(CORPUS, out, extractors=["default", "capitals"], **job)
    assert submitted == ["extract"] * 2 * result.texts
    assert [row.extractor for row in result.rows] == ["default", "capitals"]
    assert result.rows[0].f1 == rows_of(finished[0])["LEV-MIX", "tesseract"]["f1"]

    submitted.clear()
    other = study(CORPUS, out, extractors=["capitals"], seed=1, limit=20, **job)
    assert submitted.count("ingest") == other.pages == 1


def test_a_cluster_gives_the_same_rows(scripted, tmp_path, kafka, postgres, s3):
    job = SMALL | {"engines": ["tesseract"], "extractors": ["capitals"]}
    here = study(CORPUS, tmp_path / "here", **job)
    with Cluster(tmp_path, kafka, postgres, s3) as cluster:
        for service in ("ingest", "degrade", "align", "score", "results"):
            cluster.start(service)
        cluster.start("recognize", "--engine=tesseract")
        cluster.start("extract", "--extractor=capitals", "--as=capitals")
        cluster.wait_until_ready()
        there = study(CORPUS, tmp_path / "there", cluster=cluster.settings, **job)
        resumed = study(CORPUS, tmp_path / "there", cluster=cluster.settings, **job)
        assert len(cluster.messages("degrade")) == 2 * there.pages
    assert here.rows == there.rows == resumed.rows
    assert here.rows[1].cer > here.rows[0].cer


def test_real_scans_are_scored_against_the_entities_of_their_ground_truth(tmp_path):
    scans = tmp_path / "scans"
    shutil.copytree(ROOT / "examples/pages", scans, ignore=shutil.ignore_patterns("[gv]*"))
    (scans / "letter.txt").unlink()
    (scans / "cut.jpg").write_bytes((scans / "harbour.jpg").read_bytes()[:3000])
    (scans / "cut.txt").write_text("Leith")
    result = study(scans, scans / "out", lang="en", conditions="LEV-0,blur:2", workers=1)
    sharp, blurred = result.rows
    assert (result.annotated, result.clean[0].f1, sharp.failed_pages) == (False, 1, 1)
    assert sharp.cer < 0.03 < blurred.cer
    assert sharp.delta < blurred.delta
    assert [each.name.split("/")[-1] for each in result.failures] == ["letter", "cut", "cut"]


def test_a_document_of_events_is_judged_whole_across_its_pages(tmp_path):
    report = [
        "Cholera outbreak in Kenya",
        "Health officials said that an outbreak of cholera has killed 12 people in Kenya.",
        "Doctors in Kenya reported 300 new cases of cholera this week.",
    ]
    records = [
        {"id": 1, "lang": "en", "paragraphs": report, "annotations": [["cholera", "Kenya", "N"]]},
        {"id": 2, "lang": "en", "paragraphs": ["Wool sold well."], "annotations": [["N"] * 3]},
        {"id": 3, "lang": "en", "paragraphs": ["A \U000e0fff\U0010fffd"], "annotations": []},
    ]
    (tmp_path / "news.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(records))
    job = {"conditions": "BOROS-0", "style": Style(width=50), "workers": 1}
    result = study(tmp_path / "news.jsonl", tmp_path / "out", **job)
    assert result.pages > result.texts == 2
    assert {row.task: row.f1 for row in result.rows} == {"identification": 1, "classification": 1}
    assert "U+10FFFD" in result.failures[0].error
    back = read_annotated(tmp_path / "out/noisy/BOROS-0/default/corpus/news.jsonl")
    assert (back[0].text.count("\n\n"), len(back[0].events)) == (2, 1)


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        ({"engines": ["quill"]}, "no engine named"),
        ({"extractors": ["quill"]}, "no extractor named"),
        ({"lang": "English!"}, "ISO 639"),
        ({"steps": "links"}, "no links"),
        ({"events": ["epidemic"], "extractors": ["default"]}, "study of events"),
    ],
)
def test_a_wrong_call_is_refused_before_any_page_is_read(tmp_path, submitted, wrong, advice):
    with pytest.raises(WrongCall, match=advice):
        study(CORPUS, tmp_path, **SMALL | wrong)
    assert not submitted


def test_a_study_takes_no_folder_but_its_own(tmp_path):
    (tmp_path / "theirs/pages").mkdir(parents=True)
    with pytest.raises(WrongCall, match="other than a study"):
        study(CORPUS, tmp_path / "theirs")
    (tmp_path / "odd.conll").write_text("\U0010fffd B-LOC\nis O\n")
    with pytest.raises(BadItem, match=r"nothing to study.*U\+10FFFD"):
        study(tmp_path / "odd.conll", tmp_path / "ours")
    (tmp_path / "ours/.foxing/study-format").write_text("2")
    with pytest.raises(WrongCall, match="newer Foxing"):
        study(CORPUS, tmp_path / "ours")
