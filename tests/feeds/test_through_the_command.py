import os
import signal
import subprocess
import sys

from tests.support.scripted import statuses, text_of, write_page
from tests.support.servers import wait_until


def test_a_second_run_on_a_collection_mends_its_failures_and_fetches_nothing_twice(
    foxing_cli, scripted, site, tmp_path
):
    one, two, three = (write_page(tmp_path / "page.png", n).read_bytes() for n in (1, 2, 3))
    first = site.book("a", [one, (404, {}, b"")])
    url, out = site.collection("all", [first, f"{site.url}/b/manifest.json"]), tmp_path / "out"
    command = "run", url, "--out", out, "--engine", "scripted", "--workers", 1

    assert foxing_cli(*command).returncode == 1
    assert sorted(statuses(out).values()) == ["done", "failed", "failed"]

    site.book("a", [one, two])
    site.book("b", [three])
    result = foxing_cli(*command)
    assert result.returncode == 0, result.stderr
    assert list(statuses(out).values()) == ["done"] * 3
    assert len({text_of(out, name) for name in statuses(out)}) == 3
    assert site.requests.count("/a/1.jpg") == 1


def test_a_killed_watch_takes_up_what_came_meanwhile(scripted, tmp_path):
    inbox, out = tmp_path / "inbox", tmp_path / "inbox/out"
    command = [sys.executable, "-m", "foxing", "run", inbox, "--out", out, "--watch"]
    command += ["--engine=scripted", "--workers=1", "--settle=0.2", "--poll=0.1"]

    def watch_until(name, signal_number):
        with subprocess.Popen(command) as process:
            try:
                wait_until((out / f"text/{name}.txt").exists, what=name)
                wait_until(lambda: (out / "items.jsonl").exists() and name in statuses(out))
            finally:
                process.send_signal(signal_number)
        return process.returncode

    write_page(inbox / "a.png", 1)
    watch_until("a", signal.SIGKILL)
    written = (out / "text/a.txt").stat().st_mtime_ns
    os.utime(write_page(inbox / "box/b.png", 2), (0, 0))
    assert watch_until("box/b", signal.SIGTERM) == 0
    assert statuses(out) == {"a": "done", "box/b": "done"}
    assert (out / "text/a.txt").stat().st_mtime_ns == written
