import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from foxing.correct.rewriting import changes_between
from foxing.correct.stage import CorrectStage
from foxing.document.corrections import changed_text
from foxing.errors import BadItem, TryLater, WrongCall
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Request


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, self.headers["Authorization"], request["model"]))
        answer = "Here it is: " + request["messages"][-1]["content"].replace("tlie", "the")
        body = self.server.body or json.dumps({"choices": [{"message": {"content": answer}}]})
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.body, server.asked = 200, "", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        server.stage = CorrectStage("chat", {"url": url, "model": "small", "api_key": "sesame-42"})
        yield server
        server.shutdown()


def corrected(server, text):
    item = Item(document=Document(text=text), request=Request(language="en"))
    server.stage(item)
    return item.document


def test_a_long_text_goes_in_parts_and_only_repairs_come_back(server):
    document = corrected(server, "\n".join(["At tlie end of tlie quay"] * 200))
    assert document.text == "\n".join(["At the end of the quay"] * 200)
    assert len(document.corrections) == 400
    assert server.asked == [("/v1/chat/completions", "Bearer sesame-42", "small")] * 3
    assert "sesame" not in str(server.stage.provenance)


@pytest.mark.parametrize(
    ("status", "body", "error"),
    [(503, "", TryLater), (429, "", TryLater), (401, "", WrongCall), (200, "{}", BadItem)],
)
def test_a_failing_server_is_never_taken_for_an_answer(server, status, body, error):
    server.status, server.body = status, body
    with pytest.raises(error):
        corrected(server, "At tlie quay")


@pytest.mark.parametrize(
    ("rewritten", "kept"),
    [
        ("I haue seen the old har-\nbour of Leith", "I haue seen the old har-\nbour of Leith"),
        ("I have seen the old harbour of Leith", "I haue seen the old har-\nbour of Leith"),
        ("I haue observed tlie ancient har-\nbour of Leitli", None),
        ("Sorry, no.", None),
    ],
)
def test_rewording_and_modernising_are_not_repairs(rewritten, kept):
    original = "I haue seen tlie old har-\nbour of Leitli"
    assert changed_text(original, changes_between(original, rewritten, "en")) == (kept or original)
