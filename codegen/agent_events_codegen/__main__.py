"""Writes the generated files, or with --check, shows how they differ from what is on disk."""

import argparse
import difflib
import sys
from pathlib import Path

from agent_events.contract.loading import ContractError

from . import generate
from .layout import FAMILY_MODULE, GENERATED_GLOBS

ROOT = Path(__file__).parent.parent.parent


def main() -> int | str:
    parser = argparse.ArgumentParser(prog="nox -s codegen --", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check = parser.parse_args().check
    try:
        files = generate(Path("schemas") if Path.cwd() == ROOT else ROOT / "schemas")
    except ContractError as error:
        return f"error: {error}"

    wanted = {path: "" for pattern in GENERATED_GLOBS for path in ROOT.glob(pattern)}
    wanted |= {ROOT / name: text for name, text in files.items()}
    # A family's own module is written once. After that it is the place for hand-written exports.
    for name in files:
        if name.endswith("/generated/__init__.py"):
            module = (ROOT / name).parent.with_name("__init__.py")
            wanted[module] = _read(module) or FAMILY_MODULE.format(module.parent.name)

    stale = {path: text for path, text in sorted(wanted.items()) if _read(path) != text}
    for path, text in stale.items():
        name = path.relative_to(ROOT).as_posix()
        if check:
            old, new = _read(path).splitlines(keepends=True), text.splitlines(keepends=True)
            sys.stdout.writelines(difflib.unified_diff(old, new, name, f"{name} (regenerated)"))
        elif text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
            print("wrote", name)
        else:
            path.unlink()
            print("removed", name)
    if check and stale:
        return f"Stale generated files: {len(stale)}. Run `nox -s codegen`."
    print(f"{len(files)} generated files are up to date.")
    return 0


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


if __name__ == "__main__":
    sys.exit(main())
