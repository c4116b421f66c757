"""Validates a folder of logs on a Dask cluster. Needs dask[distributed].

python examples/dask_validate.py FOLDER [SCHEDULER]

Every worker must see FOLDER under the same path. With no scheduler's address, a local cluster is started.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from distributed import Client

from agent_events import validate


def count(path: str) -> Counter[str]:
    return Counter(validate(path).totals.to_dict())


def main(folder: str, scheduler: str | None = None) -> bool:
    logs = [log.path for log in validate(Path(folder).resolve()).logs]  # this reads no event yet
    with Client(scheduler) if scheduler else Client(dashboard_address=None) as client:
        totals = sum(client.gather(client.map(count, logs)), Counter())
    print(json.dumps({key: totals[key] for key in ("events", "valid", "invalid", "unknown")}))
    return totals["events"] == totals["valid"] and not totals["unreadable"]


if __name__ == "__main__":
    try:
        sys.exit(0 if main(*sys.argv[1:]) else 1)
    except FileNotFoundError as error:
        sys.exit(str(error))
