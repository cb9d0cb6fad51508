import http.server
import io
import json
import os
import subprocess
import threading

import grpc
import numpy as np
import pytest
from PIL import Image

import foxing
from foxing.v1 import services_pb2 as messages
from foxing.v1.item_pb2 import Cause, Item
from foxing.v1.services_pb2_grpc import IngestServiceStub, StageServiceStub
from tests.support.cluster import SCRIPTED, Cluster
from tests.support.needs import program
from tests.support.scripted import EXAMPLES, Cue, comparable, write_page
from tests.support.servers import http_get, make_certificate, wait_until

STAGES = {
    "ingest": ("ingest",),
    "recognize": ("recognize",),
    "correct": ("correct",),
    "align": ("align",),
    "extract": ("extract", "--extractor=capitals", "--kb=names.kb"),
    "score": ("score",),
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, kafka, postgres, s3):
    folder = tmp_path_factory.mktemp("grpc")
    foxing.build_kb(EXAMPLES.parent / "authorities.csv", folder / "names.kb")
    with Cluster(folder, kafka, postgres, s3, allowed_hosts="127.0.0.1") as cluster:
        cluster.stages = {name: cluster.start(*command) for name, command in STAGES.items()}
        cluster.start("results")
        cluster.wait_until_ready()
        yield cluster


def channel(service):
    return grpc.insecure_channel(f"127.0.0.1:{service.grpc_port}")


@pytest.fixture
def api(cluster):
    return IngestServiceStub(channel(cluster.stages["ingest"]))


def upload(api, collection, file_name, data, truth=None, **job):
    def parts():
        first = messages.Upload(job={"collection": collection, **job}, file_name=file_name)
        first.truth_file_name = "truth.txt" if truth else ""
        yield messages.SubmitRequest(upload=first)
        for start in range(0, len(data), 2**20):
            yield messages.SubmitRequest(chunk=data[start : start + 2**20])
        if truth:
            yield messages.SubmitRequest(truth_chunk=truth)

    return list(api.Submit(parts()).names)


def finish(api, collection):
    request = messages.WatchProgressRequest(collection=collection)
    return [each.progress for each in api.WatchProgress(request, timeout=120)]


def refusal(call, *arguments, **options):
    with pytest.raises(grpc.RpcError) as raised:
        call(*arguments, **options)
    return raised.value.code()


def test_all_three_hosts_give_the_same_results(cluster, scripted, tmp_path):
    inputs, job = [EXAMPLES, EXAMPLES.parent / "ocr"], {"truth": EXAMPLES, "correct": True}
    kb = cluster.folder / "names.kb"
    foxing.run(inputs, tmp_path / "embedded", extractor="capitals", kb=kb, **job)
    foxing.submit(inputs, collection="same", settings=cluster.settings, **job)
    wait_until(lambda: foxing.status(settings=cluster.settings).collections["same"].done == 7, 120)
    foxing.prune(settings=cluster.settings)
    foxing.export(tmp_path / "served", "same", settings=cluster.settings)
    assert comparable(tmp_path / "served") == comparable(tmp_path / "embedded")
    assert len(list(tmp_path.glob("served/**/*.*"))) >= len(
        list(tmp_path.glob("embedded/[!.]*/**/*.*"))
    )

    exported = [item.document for item in foxing.stored_items(tmp_path / "served")]
    assert any(document.corrections for document in exported)
    assert "Rotterdam" in {
        entity.links[0].label for document in exported for entity in document.entities
    }
    found = foxing.search_run(tmp_path / "served", "Rotterdam")
    assert found == foxing.search_run(tmp_path / "embedded", "Rotterdam")
    assert found.total > found.exact > 0

    for embedded in foxing.stored_items(tmp_path / "embedded"):
        if not embedded.request.engine:
            continue
        item = Item(name=embedded.name, request=embedded.request)
        for file in (item.source, item.truth):
            file.file_name = embedded.name + (".jpg" if file is item.source else ".txt")
            file.blob.data = (EXAMPLES / file.file_name).read_bytes()
        for service in cluster.stages.values():
            item = (
                StageServiceStub(channel(service)).Process(messages.ProcessRequest(item=item)).item
            )
        assert (item.document, item.scores) == (embedded.document, embedded.scores)
        assert item.document.text


def test_a_file_larger_than_any_message_is_uploaded_and_followed_to_its_result(api):
    file = io.BytesIO()
    Image.open(EXAMPLES / "harbour.jpg").save(file, "TIFF")
    data = file.getvalue().ljust(130 * 2**20, b"\0")
    truth = (EXAMPLES / "harbour.txt").read_bytes()
    assert upload(api, "large", "box 1/harbour.tif", data, truth) == ["box 1/harbour"]
    seen = finish(api, "large")
    assert [(each.waiting, each.done) for each in seen] == [(1, 0), (0, 1)]
    result = api.GetResult(messages.GetResultRequest(collection="large", name="box 1/harbour"))
    assert result.status == messages.ITEM_STATUS_DONE
    assert "Rotterdam" in [entity.text for entity in result.item.document.entities]
    missing = messages.GetResultRequest(collection="large", name="other")
    assert refusal(api.GetResult, missing) == grpc.StatusCode.NOT_FOUND


def test_any_replica_gives_the_same_status_also_after_a_restart(cluster, api):
    upload(api, "replicas", "a.txt", b"Quay")
    upload(api, "replicas", "b.png", b"not an image")
    finish(api, "replicas")
    other = cluster.start("ingest")
    for _ in range(2):
        wait_until(lambda: other.ready)
        status = IngestServiceStub(channel(other)).GetStatus(
            messages.GetStatusRequest(collection="replicas"), wait_for_ready=True, timeout=30
        )
        assert status.progress == messages.Progress(done=1, failed=1)
        assert other.stop() == 0
        other.start()
    other.stop()


def test_a_cancelled_upload_submits_nothing(api):
    sent, cancelled = threading.Event(), threading.Event()

    def parts():
        yield messages.SubmitRequest(upload={"job": {"collection": "cut"}, "file_name": "a.txt"})
        yield messages.SubmitRequest(chunk=b"half of the")
        sent.set()
        cancelled.wait()

    call = api.Submit.future(parts())
    sent.wait()
    assert upload(api, "cut", "b.txt", b"whole") == ["b"]
    call.cancel()
    cancelled.set()
    upload(api, "cut", "c.txt", b"whole")
    assert finish(api, "cut")[-1] == messages.Progress(done=2)


@pytest.mark.parametrize(
    "name", ["../a.txt", "/a.txt", "box\\..\\..\\a.txt", "", "a" * 300 + ".txt"]
)
def test_a_name_that_is_no_relative_path_is_refused(api, name):
    assert refusal(upload, api, "names", name, b"x") == grpc.StatusCode.INVALID_ARGUMENT


def test_a_refusal_that_quotes_a_long_value_still_arrives_as_itself(api):
    code = refusal(upload, api, "long", "a.txt", b"x", lang="é" * 50_000)
    assert code == grpc.StatusCode.INVALID_ARGUMENT


def test_an_engine_that_is_not_deployed_is_refused_at_once(api):
    code = refusal(upload, api, "engines", "a.png", b"x", engine="absent")
    assert code == grpc.StatusCode.FAILED_PRECONDITION


@pytest.mark.parametrize("content", ["path", "key"])
def test_a_direct_call_cannot_have_a_file_or_a_stored_blob_read(cluster, tmp_path, content):
    (tmp_path / "private.txt").write_text("private")
    source = {"file_name": "a.txt", "blob": {content: str(tmp_path / "private.txt"), "size": 7}}
    stub = StageServiceStub(channel(cluster.stages["ingest"]))
    code = refusal(stub.Process, messages.ProcessRequest(item={"source": source}))
    assert code == grpc.StatusCode.INVALID_ARGUMENT


def test_iiif_is_fetched_from_allowed_hosts_only(api, tmp_path):
    asked = []

    class Library(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=tmp_path)

        def log_message(self, *_):
            asked.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Library) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        Image.fromarray(np.full((50, 50), 255, np.uint8)).save(tmp_path / "1.jpg")
        image = {"resource": {"@id": f"{base}/1.jpg", "@type": "dctypes:Image"}}
        canvas = {"@id": f"{base}/canvas", "@type": "sc:Canvas", "images": [image]}
        manifest = {"@type": "sc:Manifest", "@id": base, "sequences": [{"canvases": [canvas]}]}
        (tmp_path / "manifest.json").write_text(json.dumps(manifest))

        def submit(url):
            return api.SubmitIiif(messages.SubmitIiifRequest(job={"collection": "iiif"}, url=url))

        for url in (f"http://localhost:{server.server_port}/manifest.json", str(tmp_path)):
            assert refusal(submit, url) == grpc.StatusCode.INVALID_ARGUMENT
        assert not asked
        assert submit(f"{base}/manifest.json").submitted == 1
        server.shutdown()
    assert finish(api, "iiif")[-1] == messages.Progress(done=1)


def test_every_stage_has_the_same_metrics(cluster):
    def names(service):
        lines = service.get("/metrics").splitlines()
        return {line.split("{")[0] for line in lines if line.startswith("foxing_") and "{" in line}

    ingest, *others = map(names, cluster.stages.values())
    assert {"foxing_items_total", "foxing_lag", "foxing_item_age_seconds_count"} <= ingest
    assert all(other == ingest for other in others)


def test_tls_and_a_token_guard_calls_and_metrics_but_not_probes(cluster, tmp_path):
    token, (authority, certificate, key) = os.urandom(16).hex(), make_certificate(tmp_path)
    service = cluster.start(
        *SCRIPTED, "--direct-only", token=token, tls_cert_file=certificate, tls_key_file=key
    )
    wait_until(lambda: service.ready)
    address = f"127.0.0.1:{service.grpc_port}"

    def grpcurl(*arguments):
        command = [program("grpcurl"), "-cacert", authority, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    signed = ("-H", f"authorization: Bearer {token}")
    assert "foxing.v1.StageService" in grpcurl(*signed, address, "list").stdout
    assert '"SERVING"' in grpcurl(*signed, address, "grpc.health.v1.Health/Check").stdout
    assert "Unauthenticated" in grpcurl(address, "list").stderr
    assert http_get(f"http://127.0.0.1:{service.metrics_port}/metrics") is None

    secure = grpc.secure_channel(address, grpc.ssl_channel_credentials(authority.read_bytes()))
    call = StageServiceStub(secure).Process
    page = write_page(tmp_path / "a.png", cue=Cue.LEAK).read_bytes()
    request = messages.ProcessRequest(item={"scan": {"image": {"data": page}}})
    wrong = [("authorization", "Bearer wrong")]
    assert refusal(call, request, metadata=wrong) == grpc.StatusCode.UNAUTHENTICATED
    failure = call(request, metadata=[("authorization", f"Bearer {token}")]).item.failure
    assert failure.cause == Cause.CAUSE_BUG
    assert service.stop() == 0
    assert "***" in failure.message
    assert token not in failure.message + service.log_path.read_text()


def test_an_address_beyond_loopback_needs_a_token():
    with pytest.raises(foxing.WrongCall, match="FOXING_TOKEN"):
        foxing.Settings(bind="0.0.0.0").require_safe_bind()
    foxing.Settings(bind="0.0.0.0", token="a-token").require_safe_bind()
    assert foxing.Settings().bind == "127.0.0.1"
