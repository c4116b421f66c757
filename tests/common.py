"""What several test files need."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

from agent_events import InvalidEvent, dumps, read
from agent_events.contract.naming import find_family
from agent_events.contract.oracle import Oracle, same_json

ROOT = Path(__file__).parent.parent
LOGS = ROOT / "examples/logs"
FAMILIES = sorted(path.name for path in (ROOT / "schemas").iterdir() if path.is_dir())
NOW = "2026-03-14T09:30:00"
COMMAND = [sys.executable, "-m", "agent_events"]


@cache
def oracle(family):
    return Oracle(find_family(family).bundle)


def module(family):
    return import_module(f"agent_events.{family}")


def examples(family, tag):
    bundle = find_family(family).bundle
    return [each for kind in bundle.kinds_of(tag) for each in bundle.definition(kind.name).first("examples")]


EVENT_TYPES = [(family, tag) for family in FAMILIES for tag in find_family(family).types]


def check_agreement(family, reference, text):
    """Every way in gives the reference's verdict on `text`, and a valid event is written back unchanged."""
    expected = reference.accepts_text(text)
    assert family.is_valid(text) == expected, text
    try:
        event = family.parse(text)
    except InvalidEvent as error:
        problems = error.problems
    else:
        problems = ()
        assert same_json(json.loads(dumps(event)), json.loads(text)), text
    assert (not problems) == expected, (text, problems)
    return expected


def jsonl(*values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def read_all(source, **options):
    """The events as dicts, and the errors."""
    errors = []
    return [event.to_dict() for event in read(source, on_invalid=errors.append, **options)], errors


def run(*arguments, stdin=b"", env=None, cwd=None):
    """The exit status, standard output and standard error of the command."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        cwd=cwd,
    )
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done.returncode, done.stdout.decode(), done.stderr.decode()


@contextmanager
def serving(app):
    """Serves an ASGI app on loopback, and gives its URL."""
    import socket
    import threading

    import uvicorn

    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def finish(awaitable):
    async def main():
        return await asyncio.wait_for(awaitable, 20)

    return asyncio.run(main())


def delta(text="a", **fields):
    return {"type": "text-delta", "text": text, **fields}


def panda(tag, data):
    return {"type": tag, "timestamp": NOW, "data": data}


def invoke(*arguments, stdin=b""):
    """As `run`, but in this process, which is far quicker."""
    from click.testing import CliRunner

    from agent_events.cli import main

    done = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    return done.exit_code, done.stdout, done.stderr
