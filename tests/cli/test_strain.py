"""Signals and memory caps."""

import os
import select
import signal
import subprocess
import sys

import pytest

from common import COMMAND, delta, jsonl

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and limits")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL, signal.SIGINT])
def test_no_worker_outlives_the_command(ending, tmp_path):
    (spools := tmp_path / "spools").mkdir()
    for number in range(9):
        (tmp_path / f"{number}.jsonl").write_bytes(jsonl(delta(["x" * 1000])) * 2100)
    arguments = [*COMMAND, "validate", "--jobs", "2", tmp_path]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(arguments, env=os.environ | {"TMPDIR": str(spools)}, **pipes) as process:
        process.stdout.readline()  # the report fills the pipe, so the command cannot finish
        assert list(spools.iterdir())
        process.send_signal(ending)
        _, errors = process.communicate(timeout=60)  # until the workers, too, have let go of the pipes
    assert (b"Traceback" in errors, list(spools.iterdir())) == (False, [])


@pytest.mark.parametrize(
    "source", ["sys.stdin", "sys.stdin.buffer", "'/dev/stdin'", "own", "iter(sys.stdin.readline, '')"]
)
def test_ctrl_c_ends_aread_on_an_idle_pipe(source):
    program = f"""if True:
        import asyncio, sys, agent_events
        async def main():
            with open(0, "rb", closefd=False) as own:
                async for event in agent_events.aread({source}):
                    asyncio.get_running_loop().call_later(0.1, lambda: print(flush=True))
        try:
            asyncio.run(main())
        except KeyboardInterrupt:
            sys.exit(3)
    """
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program], bufsize=0, **pipes) as process:
        process.stdin.write(jsonl(delta()))
        assert select.select([process.stdout], [], [], 60)[0]
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (3, b"")


@pytest.mark.parametrize("command", ["validate", "convert --to jsonl", "convert --to ag-ui", "show", "runs"])
def test_a_memory_cap_names_the_file(command, tmp_path):
    import resource

    (log := tmp_path / "wide.jsonl").write_bytes(b'{"type":"error","error":[%b{}]}\n' % (b"{}," * 8_000_000))
    done = subprocess.run(
        [*COMMAND, *command.split(), log],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20)),
    )
    said = (done.stdout + done.stderr).decode()
    assert (done.returncode, "Traceback" in said) == (2, False)
    assert f"{log}: cannot be read: out of memory" in said
