import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.needs import program
from tests.support.scripted import EXAMPLES, records


@pytest.mark.skipif(sys.platform != "linux", reason="it traces Linux's system calls")
def test_the_main_job_opens_no_network_socket_and_loads_no_pytorch(tmp_path):
    trace = [program("strace"), "-fqq", "--seccomp-bpf", "-e", "socket,openat", "-o", "calls"]
    job = ["run", EXAMPLES / "harbour.jpg", "--truth", EXAMPLES, "--correct", "--out", "out"]
    subprocess.run([*trace, sys.executable, "-m", "foxing", *job], cwd=tmp_path, check=True)
    calls = Path(tmp_path, "calls").read_text()
    assert records(tmp_path / "out")["harbour"]["entities"]
    assert "network.onnx" in calls  # The worker was traced too.
    assert "AF_INET" not in calls
    assert f"{os.sep}torch{os.sep}" not in calls
