"""Reads schemas as they were at a git ref."""

from __future__ import annotations

import io
import os
import posixpath
import subprocess
from pathlib import Path

from ..errors import ContractError


def check_out(ref: str, path: str, folder: Path) -> Path:
    """Copies `path` at `ref` into `folder`, with every JSON file that it might refer to, and gives the copy.

    As in git, `path` is from the repository's root unless it starts with `./` or `../`.
    """

    def git(*arguments: str, stdin: bytes = b"") -> bytes:
        done = subprocess.run(["git", *arguments], input=stdin, capture_output=True, check=False)
        if done.returncode:
            raise ContractError.of(
                [f"cannot read {path} at {ref}: {done.stderr.decode(errors='replace').strip()}"]
            )
        return done.stdout

    here = (
        os.fsdecode(git("rev-parse", "--show-prefix")).rstrip("\n") if path.startswith(("./", "../")) else ""
    )
    wanted = posixpath.normpath(here + path)
    entries = git("ls-tree", "-rz", "--full-tree", "--end-of-options", ref or "HEAD").split(b"\0")[:-1]
    blobs = {
        name: header.split()[2]
        for header, _, raw in (entry.partition(b"\t") for entry in entries)
        if header.startswith(b"100") and ((name := os.fsdecode(raw)) == wanted or name.endswith(".json"))
        if ".." not in name.split("/")
    }
    contents = io.BytesIO(git("cat-file", "--batch", stdin=b"".join(blob + b"\n" for blob in blobs.values())))
    for name in blobs:
        size = int(contents.readline().split()[2])
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.read(size + 1)[:-1])
    if wanted.startswith(("..", "/")) or not (folder / wanted).exists():
        raise ContractError.of([f"cannot read {path} at {ref}: it holds no schemas there"])
    return folder / wanted
