"""A consumer of feeds, and a web server that answers as a test tells it to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile

from foxing.ingest.feeds import Pace, open_feed

SETTLE = 0.15
QUICK = Pace(
    poll_seconds=0.02,
    settle_seconds=SETTLE,
    requests_per_second=10_000,
    timeout_seconds=5,
    retry_seconds=0.001,
)


class Consumer:
    """Remembers what it was handed, as the results database does, across restarts."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.handed = set()
        self.questions = 0
        self.stop = threading.Event()

    def seen(self, key, version):
        self.questions += 1
        return (key, version) in self.handed

    def open(self, location, watch=False, **options):
        options = {"pace": QUICK, "seen": self.seen} | options
        for arrival in open_feed(
            str(location), watch=watch, scratch=self.scratch, stop=self.stop, **options
        ):
            if arrival:
                self.handed.add((arrival.key, arrival.version))
            yield arrival

    def read(self, location, **options):
        return list(self.open(location, **options))


def one_look(feed):
    return list(takewhile(bool, feed))


def until_settled(feed):
    """Looks until long after every file has had time to settle."""
    arrivals, deadline, looks = [], time.monotonic() + 2 * SETTLE, 0
    while looks < 3 or time.monotonic() < deadline:
        arrivals += one_look(feed)
        looks += 1
    time.sleep(SETTLE)
    return arrivals + one_look(feed)


def names(arrivals):
    return [arrival.name for arrival in arrivals]


class Site:
    """`answers` maps a path to JSON, image bytes, (status, headers, body), or a function."""

    def __init__(self):
        self.answers = {}
        self.default = (404, {}, b"")
        self.requests = []
        self.times = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                site.times.append(time.monotonic())
                answer = site.answers.get(self.path, site.default)
                answer = answer() if callable(answer) else answer
                if isinstance(answer, dict):
                    answer = 200, {"Content-Type": "application/json"}, json.dumps(answer).encode()
                elif isinstance(answer, bytes):
                    answer = 200, {"Content-Type": "image/jpeg"}, answer
                status, headers, body = answer
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # Clients hang up on purpose.
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def book(self, name, images):
        """Serves a version 3 manifest of these images, and returns its address."""
        canvases = []
        for number, image in enumerate(images, 1):
            self.answers[f"/{name}/{number}.jpg"] = image
            body = {"type": "Image", "id": f"{self.url}/{name}/{number}.jpg"}
            canvases.append({"items": [{"items": [{"motivation": "painting", "body": body}]}]})
        self.answers[f"/{name}/manifest.json"] = {"type": "Manifest", "items": canvases}
        return f"{self.url}/{name}/manifest.json"

    def collection(self, name, members):
        self.answers[f"/{name}"] = {"type": "Collection", "items": [{"id": url} for url in members]}
        return f"{self.url}/{name}"


def mets_of(*pages):
    """A METS file's bytes. Each page is the addresses of its files."""
    hrefs = [href for page in pages for href in page]
    files = "".join(
        f'<file ID="f{n}"><FLocat x:href="{href}"/></file>' for n, href in enumerate(hrefs)
    )
    pointers = (
        "".join(f'<fptr FILEID="f{hrefs.index(href)}"/>' for href in page) for page in pages
    )
    divisions = "".join(f'<div TYPE="page">{each}</div>' for each in pointers)
    return (
        '<mets xmlns="http://www.loc.gov/METS/" xmlns:x="http://www.w3.org/1999/xlink">'
        f"<fileSec><fileGrp>{files}</fileGrp></fileSec><structMap>{divisions}</structMap></mets>"
    ).encode()
