import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import foxing
from tests.support.scripted import Cue, begun, records, statuses, text_of, write_page, write_pages
from tests.support.servers import wait_until


class Job:
    def __init__(self, folder):
        self.scans, self.out, self.diary = folder / "scans", folder / "out", folder / "diary"
        self.options = {"diary": str(self.diary), "slow_seconds": "0.2"}

    def run(self, **options):
        return foxing.run(
            self.scans,
            self.out,
            engine="scripted",
            engine_options=self.options,
            workers=1,
            steps="text",
            **options,
        )

    def start(self):
        flags = [f"--engine-option={key}={value}" for key, value in self.options.items()]
        flags.append("--steps=text")
        command = ["run", self.scans, "--out", self.out, "--engine=scripted", "--workers=2", *flags]
        return subprocess.Popen(
            [sys.executable, "-m", "foxing", *command],
            stderr=subprocess.PIPE,
            # A shell's background job ignores Ctrl-C, and so would its children.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )


@pytest.fixture
def job(scripted, tmp_path):
    return Job(tmp_path)


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_no_finished_page_is_done_again(job, interruption):
    write_pages(job.scans, 12, Cue.SLOW)
    with job.start() as process:
        wait_until(lambda: len(list(job.out.glob("text/*.txt"))) >= 3)
        process.send_signal(interruption)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if interruption == signal.SIGINT else -signal.SIGKILL)
    finished = [int(path.stem) for path in job.out.glob("text/*.txt")]
    assert all(text_of(job.out, f"{n:05d}").endswith("dpi") for n in finished)
    assert len(finished) < 12

    assert job.run().done == 12
    assert {Counter(begun(job.diary))[number] for number in finished} == {1}
    assert not list(job.out.rglob("*partial"))


def test_a_killed_run_leaves_no_worker_behind(job):
    write_page(job.scans / "a.png", cue=Cue.HANG)
    with job.start() as process:
        wait_until(lambda: begun(job.diary))
        worker = int(job.diary.read_text().split()[1])
        assert is_running(worker)
        with pytest.raises(foxing.WrongCall, match="Another run"):
            job.run()
        os.kill(process.pid, signal.SIGKILL)
    wait_until(lambda: not is_running(worker), seconds=10)


def test_only_a_changed_scan_is_read_again(job):
    write_pages(job.scans, 3)
    job.run()
    write_page(job.scans / "00002.png", 22)
    assert job.run().resumed == 2
    assert begun(job.diary) == [1, 2, 3, 22]
    assert text_of(job.out, "00002").startswith("Page 22")
    assert len(list(job.out.glob(".foxing/blobs/*/*"))) == 3


def test_other_settings_or_again_redo_the_work_but_another_limit_does_not(job):
    write_pages(job.scans, 1)
    job.run()
    assert job.run(max_megapixels=5, timeout=99).resumed == 1
    assert job.run(again=True).resumed == 0
    assert job.run(lang="de").resumed == 0


def test_missing_files_are_written_again_without_reading(job):
    write_pages(job.scans, 2)
    job.run()
    alto = (job.out / "alto" / "00001.xml").read_bytes()
    shutil.rmtree(job.out / "alto")
    job.run()
    assert (job.out / "alto" / "00001.xml").read_bytes() == alto
    assert begun(job.diary) == [1, 2]


def test_a_moved_folder_resumes(job):
    write_pages(job.scans, 2)
    job.run()
    job.scans = job.scans.rename(job.scans.with_name("moved"))
    assert job.run().resumed == 2
    assert list(records(job.out)) == ["00001", "00002"]


def test_a_bad_file_that_is_mended_or_removed_fails_no_more(job):
    write_pages(job.scans, 1)
    (job.scans / "mended.png").touch()
    (job.scans / "removed.png").touch()
    assert job.run().failed == 2
    write_page(job.scans / "mended.png")
    (job.scans / "removed.png").unlink()
    assert job.run().failed == 0
    assert statuses(job.out) == {"00001": "done", "mended": "done"}


def test_a_scan_that_has_turned_bad_loses_its_stale_text(job):
    write_pages(job.scans, 1)
    job.run()
    (job.scans / "00001.png").write_bytes(b"")
    job.run()
    assert not (job.out / "text" / "00001.txt").exists()
