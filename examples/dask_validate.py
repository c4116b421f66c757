"""Validates a folder of logs on a Dask cluster. Needs dask[distributed].

python examples/dask_validate.py FOLDER [SCHEDULER]

Every worker must see FOLDER under the same path. With no scheduler's address, a local cluster is started.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from distributed import Client

from agent_events import UnknownEvent, read

ENDINGS = (".json", ".jsonl", ".ndjson", ".sse")


def count(path: Path) -> Counter[str]:
    totals: Counter[str] = Counter()
    for event in read(path, on_invalid=lambda error: totals.update(["invalid"])):
        totals["unknown" if isinstance(event, UnknownEvent) else "valid"] += 1
    return totals


def main(folder: str, scheduler: str | None = None) -> bool:
    files = [path for path in Path(folder).resolve().rglob("*") if path.is_file()]
    logs = [path for path in files if path.name.lower().removesuffix(".gz").endswith(ENDINGS)]
    if not logs:
        sys.exit(f"{folder} holds no event files")
    with Client(scheduler) if scheduler else Client(dashboard_address=None) as client:
        totals = sum(client.gather(client.map(count, logs)), Counter())
    print(
        json.dumps({"events": totals.total()} | {key: totals[key] for key in ("valid", "invalid", "unknown")})
    )
    return totals.total() == totals["valid"]


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
