"""Times each feature beside its best peer, in turns. A ratio above 1 means that ours is quicker."""

import argparse
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import clients, processes, scale
from .workloads import FAMILIES, OUTSIDE, SETS, Workloads

RACES = ["library", "processes", *clients.CLIENTS]


def main() -> None:
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"{', '.join(RACES)}; or scale, or stock")
    parser.add_argument("--only", default="", metavar="PATTERN", help="run only the rows that match it")
    parser.add_argument("--family", action="append", help="only this one; repeat for several")
    parser.add_argument("--seed", type=int, default=0, help="for other inputs of the same kinds")
    options = parser.parse_args()
    if unknown := {*options.groups} - {*RACES, "scale", "stock"}:
        parser.error(f"there is no group {unknown.pop()}")
    families = options.family or [*FAMILIES, *[OUTSIDE] * SETS.is_dir()]
    print(f"{'microseconds an event':<50}{'ours':>12}{'peer':>12}{'ratio':>9}")
    for group in options.groups or RACES:
        with TemporaryDirectory() as folder:
            run(group, Workloads(options.seed), families, options.only, Path(folder))


def run(group: str, workloads: Workloads, families: list[str], pattern: str, folder: Path) -> None:
    # Both sides start from compiled bytecode, as installed packages do.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder)
    if group in clients.CLIENTS:
        return clients.race(group, workloads, folder)
    if group == "scale":
        return scale.report(workloads, folder)
    # Only now, since a child process starts out with its parent's peak memory.
    from . import library, stock

    if group == "stock":
        return stock.report(folder)
    if OUTSIDE in families and OUTSIDE not in sys.modules:
        outside = Path(sys.prefix, "benchmarks")
        processes.quietly(
            processes.BIN / "agent-events", "codegen", SETS / "openai.json", "--out", outside / OUTSIDE
        )()
        sys.path.append(str(outside))
        os.environ["PYTHONPATH"] = str(outside)
    races = (
        library.races(workloads, families)
        if group == "library"
        else processes.races(workloads, families, folder)
    )
    for race in races:
        if re.search(pattern, race.name):
            race.run()


main()
