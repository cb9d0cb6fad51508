import shutil
import subprocess
import sys

import pytest

import foxing
from foxing.api.state import STUDY_MARKER
from foxing.cli.main import main
from foxing.errors import WrongCall, needs_extra
from foxing.extract.trained.folder import SHIPPED
from tests.support.scripted import EXAMPLES, records, write_page

HEAVY = {
    "numpy",
    "cv2",
    "PIL",
    "openvino",
    "torch",
    "sqlalchemy",
    "kafka",
    "grpc",
    "lxml",
    "google",
}


def test_help_imports_no_heavy_library():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "foxing", "--help"],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "click" in imported
    assert "serve" in shown.stdout
    assert not HEAVY & imported


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["nowhere"], "There is no nowhere"),
        ([EXAMPLES, "--engine=abbyy"], "Installed engines: default"),
        ([EXAMPLES, "--engine-option=speed=1"], "Its options"),
        ([EXAMPLES, "--truth=nowhere"], "--truth"),
        ([EXAMPLES, "--steps=colour"], "Steps: text"),
        ([EXAMPLES, "--profile=kind"], "strict"),
        ([EXAMPLES, "--lang=French!"], "ISO 639"),
        ([EXAMPLES, "--workers=0"], "--workers"),
    ],
)
def test_a_wrong_call_says_what_to_do_and_writes_nothing(foxing_cli, tmp_path, arguments, says):
    refused = foxing_cli("run", *arguments, "--out", tmp_path / "out")
    assert (refused.returncode, says in refused.stderr) == (2, True), refused.stderr
    assert not (tmp_path / "out").exists()


def test_a_model_that_cannot_be_loaded_is_a_wrong_call(foxing_cli, tmp_path):
    refused = foxing_cli("run", EXAMPLES, "--model=nowhere.onnx", "--out", tmp_path)
    assert (refused.returncode, "nowhere.onnx" in refused.stderr) == (2, True), refused.stderr


def test_a_folder_given_as_the_model_is_taken_for_an_entity_model(foxing_cli, tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "ours")
    assert (
        foxing_cli(
            "run", EXAMPLES / "harbour.txt", "--model", model, "--out", tmp_path / "out"
        ).returncode
        == 0
    )
    assert records(tmp_path / "out")["harbour"]["provenance"][-1]["model"] == "ours"


def test_flags_win_over_variables_and_variables_over_the_file(foxing_cli, scripted, tmp_path):
    page = write_page(tmp_path / "a.png")
    (tmp_path / "a.txt").write_text("x")
    config = tmp_path / "foxing.toml"
    settings = 'engine = "scripted"\r\nprofile = "kami"\r\nmax-megapixels = 5\r\n'
    config.write_text(settings, encoding="utf-8-sig")

    def profile(*flags, **variables):
        call = ["--config", config, "run", page, "--truth", tmp_path, "--out", tmp_path / "out"]
        assert foxing_cli(*call, *flags, env=variables).returncode == 0
        return records(tmp_path / "out")["a"]["profile"]

    assert profile() == "kami"
    assert profile(FOXING_PROFILE="historical") == "historical"
    assert profile("--profile=strict", FOXING_PROFILE="historical") == "strict"


@pytest.mark.parametrize(("value", "means"), [("false", False), ("0", False), ("true", True)])
def test_a_variable_turns_a_flag_off_as_well_as_on(monkeypatch, value, means):
    flags = ("again", "correct", "reread")
    for flag in flags:
        monkeypatch.setenv(f"FOXING_{flag.upper()}", value)
    given = main.get_command(None, "run").make_context("run", ["scans", "--out=out"]).params
    assert [given[flag] for flag in flags] == [means] * 3


def test_a_misspelt_setting_is_refused(foxing_cli, tmp_path):
    (tmp_path / "foxing.toml").write_text("wokers = 2")
    refused = foxing_cli("--config", tmp_path / "foxing.toml", "run", EXAMPLES, "--out", tmp_path)
    assert (refused.returncode, "wokers" in refused.stderr) == (2, True)


def test_a_missing_extra_gives_the_install_command():
    with (
        pytest.raises(WrongCall, match=r'pip install .*"foxing\[cluster\]"'),
        needs_extra("cluster", "X"),
    ):
        import a_library_that_is_not_there  # noqa: F401


def test_a_misspelt_command_gets_a_suggestion(foxing_cli):
    assert "Did you mean 'search'?" in foxing_cli("serach").stderr


def test_a_study_is_not_taken_for_a_run(tmp_path):
    (tmp_path / STUDY_MARKER).parent.mkdir()
    (tmp_path / STUDY_MARKER).write_text("1")
    with pytest.raises(WrongCall, match="holds a study"):
        foxing.run(EXAMPLES / "harbour.txt", tmp_path, steps="text")
    for read in (foxing.work_list, foxing.SearchIndex):
        with pytest.raises(WrongCall, match="holds a study"):
            read(tmp_path)


def test_links_are_shown_only_where_both_files_have_them(foxing_cli, tmp_path):
    (tmp_path / "plain").write_text("Leith B-LOC\n. O\n")
    (tmp_path / "linked").write_text("Leith B-LOC Q1\n. O _\n")
    assert "Links" not in foxing_cli("score", tmp_path / "plain", tmp_path / "linked").stdout
    assert "Links" in foxing_cli("score", tmp_path / "linked", tmp_path / "linked").stdout


def test_a_settings_file_names_the_characters_that_only_look_right(foxing_cli, tmp_path):
    (tmp_path / "f.toml").write_text('lang =\xa0"de"', encoding="utf-8")
    assert "no-break spaces" in foxing_cli("--config", tmp_path / "f.toml", "run").stderr
