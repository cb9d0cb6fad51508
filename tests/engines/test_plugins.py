"""The example plug-ins work from outside the package, and a server's faults are told apart."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import numpy as np
import pytest

from foxing.errors import BadItem, TryLater, WrongCall
from foxing.recognize.engine import PageImage
from foxing.recognize.remote import RemoteEngine
from foxing.v1 import engine_pb2, engine_pb2_grpc
from tests.support.needs import program
from tests.support.scripted import EXAMPLES, text_of
from tests.support.servers import make_certificate

PLUGINS = Path(__file__).parents[2] / "examples" / "plugins"
PAGE = PageImage(np.zeros((20, 30), np.uint8), 150, "fr")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The variables under which Foxing finds the example engine."""
    program("tesseract")
    folder = tmp_path_factory.mktemp("site")
    install = [program("uv"), "pip", "install", "--quiet", "--python", sys.executable]
    subprocess.run([*install, "--target", folder, PLUGINS / "python"], check=True)
    return {"PYTHONPATH": str(folder)}


@pytest.fixture(scope="module")
def example_server():
    program("tesseract")
    command = [sys.executable, PLUGINS / "grpc" / "server.py", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f"address=127.0.0.1:{server.stdout.readline().split()[-1]}"
        server.terminate()


@pytest.fixture
def serve():
    """Starts a server whose Read is the given function, and returns its address."""
    servers = []

    def start(read, credentials=None):
        class Engine(engine_pb2_grpc.EngineServiceServicer):
            Describe = staticmethod(lambda *_: engine_pb2.DescribeResponse(version="3", model="m"))
            Read = staticmethod(read)

        server = grpc.server(ThreadPoolExecutor(1))
        engine_pb2_grpc.add_EngineServiceServicer_to_server(Engine(), server)
        if credentials:
            port = server.add_secure_port("127.0.0.1:0", credentials)
        else:
            port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        servers.append(server)
        return f"127.0.0.1:{port}", server

    yield start
    for server in servers:
        server.stop(None)


def connect(address, **options):
    return RemoteEngine(RemoteEngine.Options(address=address, **options))


def test_an_installed_engine_is_listed_beside_the_built_in_ones(foxing_cli, installed):
    listed = {
        each["name"]: each
        for each in json.loads(foxing_cli("engines", "--json", env=installed).stdout)
    }
    assert set(listed) == {"default", "example", "grpc", "kraken", "tesseract"}
    assert listed["example"]["package"] == "foxing-example-engine 1.0"
    assert listed["example"]["options"] == [{"name": "model", "required": False, "default": "eng"}]


def test_a_broken_plugin_hides_no_other(foxing_cli, tmp_path):
    metadata = tmp_path / "broken-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[foxing.engines]\nbroken = no_such_module:Engine\n")
    listing = foxing_cli("engines", env={"PYTHONPATH": str(tmp_path)}).stdout
    assert "Not available: it does not load" in listing
    assert "address (required)" in listing


def test_the_python_example_conforms_and_runs(foxing_cli, installed, cer, tmp_path):
    check = foxing_cli("engines", "check", "example", env=installed)
    assert check.returncode == 0, check.stdout + check.stderr
    foxing_cli(
        "run", EXAMPLES / "letter.jpg", "--engine", "example", "--out", tmp_path, env=installed
    )
    assert cer("letter", text_of(tmp_path, "letter")) < 0.03


def test_the_grpc_example_conforms_and_runs(foxing_cli, example_server, cer, tmp_path):
    engine = ("grpc", "--engine-option", example_server)
    check = foxing_cli("engines", "check", *engine)
    assert check.returncode == 0, check.stdout + check.stderr
    foxing_cli("run", EXAMPLES / "letter.jpg", "--out", tmp_path, "--engine", *engine)
    assert cer("letter", text_of(tmp_path, "letter")) < 0.03


def test_a_failed_check_names_the_rule_and_exits_with_1(foxing_cli, scripted):
    sample = ("--page", EXAMPLES / "letter.jpg", "--truth", EXAMPLES / "letter.txt")
    check = foxing_cli("engines", "check", "scripted", *sample)
    assert check.returncode == 1
    assert "FAIL  Reads a plain page in order" in check.stdout


def test_a_servers_words_become_a_document(serve):
    def read(request, _):
        answer = engine_pb2.ReadResponse()
        line = answer.regions.add(role="heading").lines.add()
        line.words.add(text=f"𝔄\n{request.language}", confidence=0.5, box={"right": 9, "bottom": 9})
        line.words.add(text=f"{request.dpi:.0f}")
        return answer

    engine = connect(serve(read)[0])
    document = engine.read(PAGE)
    first, second = document.regions[0].lines[0].words
    assert (engine.version, document.text, document.regions[0].role) == ("3", "𝔄 fr 150", "heading")
    assert (first.end, first.confidence, first.box.right) == (4, 0.5, 9)
    assert not second.HasField("confidence")


@pytest.mark.parametrize(
    ("code", "error"),
    [("INVALID_ARGUMENT", BadItem), ("RESOURCE_EXHAUSTED", TryLater), ("INTERNAL", TryLater)],
)
def test_a_servers_error_is_never_an_empty_page(serve, code, error):
    address, _ = serve(lambda _, context: context.abort(grpc.StatusCode[code], "out of ink"))
    with pytest.raises(error, match="out of ink"):
        connect(address).read(PAGE)


def test_a_server_that_hangs_or_goes_away_is_tried_later(serve):
    def hang(_, context):
        while context.is_active():
            time.sleep(0.01)

    address, server = serve(hang)
    engine = connect(address, timeout=0.1)
    with pytest.raises(TryLater, match="DEADLINE_EXCEEDED"):
        engine.read(PAGE)
    server.stop(None).wait()
    with pytest.raises(TryLater):
        engine.read(PAGE)


def test_tls_refuses_a_server_that_has_none(serve):
    with pytest.raises(WrongCall, match="'address' and 'tls'"):
        connect(serve(None)[0], tls=True)


def test_tls_reaches_a_server_under_the_users_own_authority(serve, tmp_path):
    authority, certificate, key = map(Path, make_certificate(tmp_path))
    credentials = grpc.ssl_server_credentials([(key.read_bytes(), certificate.read_bytes())])
    address, _ = serve(None, credentials)
    assert connect(address, ca_file=str(authority)).version == "3"
    with pytest.raises(WrongCall):
        connect(address, tls=True)


@pytest.mark.parametrize(
    ("address", "encrypted"),
    [
        ("localhost:1", False),
        ("[::1]:1", False),
        ("unix:ocr", False),
        ("ocr.invalid:1", True),
        ("127.0.0.1.invalid:1", True),
    ],
)
def test_pages_leave_the_machine_only_encrypted_by_default(address, encrypted):
    assert RemoteEngine.Options(address=address).encrypted is encrypted
