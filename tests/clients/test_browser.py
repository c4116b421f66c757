"""The installed npm package in Chromium, on a page that forbids `eval`."""

import json
import os
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Thread

import pytest

from agent_events.catalog import FAMILIES
from clients.toolchains import find, vectors

FLAGS = [
    *("--headless", "--disable-gpu", "--no-first-run", "--no-proxy-server"),
    # The browser reaches nothing but the test's own server.
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Chromium does not start as root with its sandbox on.
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]

EVENTS = [{"type": "text-delta", "text": "é😀"}, {"type": "ScreenshotEvent", "screenshot": "AAAA"}]
FIRST, SECOND = (json.dumps(event, ensure_ascii=False) for event in EVENTS)
STREAMS = {
    "jsonl": f'\ufeff{FIRST}\r\n\r\n{{"type":"text-delta"}}\r\n\r\n{SECOND}\r\n\r\n{FIRST[:-4]}',
    "sse": f'data: {FIRST}\n\ndata: {{"type":"text-delta"}}\n\ndata: {SECOND}\n\ndata: {FIRST[:-4]}',
}


class Page(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'self'")
        super().end_headers()

    def do_GET(self):
        if not self.path.startswith("/stream/"):
            return super().do_GET()
        self.send_response(200)
        self.end_headers()
        body = STREAMS[self.path.removeprefix("/stream/")].encode()
        for start in range(0, len(body), 5):
            self.wfile.write(body[start : start + 5])

    def do_POST(self):
        self.server.reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()


@pytest.fixture(scope="module")
def report(project, tmp_path_factory):
    command = [find("chromium"), *FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Page, directory=project)) as server:
        server.reports = Queue()
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/?{'&'.join(list(FAMILIES))}"
        with subprocess.Popen([*command, address]) as browser:
            try:
                return server.reports.get(timeout=120)
            finally:
                browser.terminate()
                server.shutdown()


def test_the_page_runs_though_it_forbids_eval(report):
    assert (report["eval"], report.get("error")) == ("EvalError", None)


@pytest.mark.parametrize("family", list(FAMILIES))
def test_passes_every_vector_and_records_a_bus(report, family):
    verdicts = report["families"][family]["verdicts"]
    for vector, verdict in zip(vectors(family), verdicts, strict=True):
        assert verdict["isValid"] == ("line" in verdict) == vector["valid"], vector["name"]
    first = next(verdict["line"] for verdict in verdicts if "line" in verdict)
    assert report["families"][family]["recorded"] == [first + "\n"]


@pytest.mark.parametrize("layout", STREAMS)
def test_reads_a_fetch_body_and_loses_nothing(report, layout):
    expected = [[1, "apex", EVENTS[0]], [3, "missing"], [5, "mobilerun", EVENTS[1]], [7, "cut_off"]]
    assert report["read"][layout] == expected
