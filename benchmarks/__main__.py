"""Times each feature beside its best peer, in turns. A ratio above 1 means that ours is quicker."""

import argparse
import os
import re
import sys
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from .workloads import FAMILIES, OUTSIDE, SETS, Workloads


def main() -> None:
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the rows that match it")
    parser.add_argument("--seed", type=int, default=0, help="for other inputs of the same kinds")
    parser.add_argument("--scale", action="store_true", help="measure growth instead; writes 1.3 GB")
    parser.add_argument("--stock", action="store_true", help="count the stock generators' mistakes instead")
    parser.add_argument("--family", action="append", help="only this one; repeat for several")
    options = parser.parse_args()
    workloads = Workloads(options.seed)
    with TemporaryDirectory() as folder:
        # Both sides start from compiled bytecode, as installed packages do.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        if options.scale:
            # Apart from the peers, since a child process starts out with its parent's peak memory.
            from . import scale

            scale.report(workloads, Path(folder))
            return
        from . import clients, library, processes, stock

        if options.stock:
            stock.report(Path(folder))
            return

        families = options.family or [*FAMILIES, *[OUTSIDE] * SETS.is_dir()]
        if OUTSIDE in families:
            processes.run(
                [
                    processes.BIN / "agent-events",
                    "codegen",
                    SETS / "openai.json",
                    "--out",
                    Path(folder, OUTSIDE),
                ]
            )
            sys.path.append(folder)
            os.environ["PYTHONPATH"] = folder

        print(f"{'microseconds an event':<50}{'ours':>12}{'peer':>12}{'ratio':>9}")
        for race in chain(
            library.races(workloads, families), processes.races(workloads, families, Path(folder))
        ):
            if re.search(options.pattern, race.name):
                race.run()
        for language in clients.CLIENTS:
            if re.search(options.pattern, language):
                clients.race(language, workloads, Path(folder))


main()
