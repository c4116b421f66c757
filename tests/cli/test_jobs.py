"""`--jobs` reaches the pool from every command that takes it."""

import pytest

from agent_events.reading import pool, spreading
from common import delta, invoke, jsonl


@pytest.mark.parametrize("command", ["validate", "runs", "convert --to jsonl"])
def test_a_command_starts_as_many_workers_as_it_is_given(tmp_path, monkeypatch, command):
    for number in range(4):
        (tmp_path / f"{number}.jsonl").write_bytes(jsonl(delta(str(number)), delta(number)))
    pools, results_of = [], pool.results_of
    monkeypatch.setattr(pool, "results_of", lambda *given: pools.append(given[-1]) or results_of(*given))
    monkeypatch.setattr(spreading, "TASK_BYTES", 1)
    too_little_work = invoke(*command.split(), "--jobs", 2, tmp_path)
    monkeypatch.setattr(spreading, "WORTH_SPREADING", 0)
    for jobs in (1, 3, 9):
        assert invoke(*command.split(), "--jobs", jobs, tmp_path) == too_little_work
    assert pools == [3, 4]
