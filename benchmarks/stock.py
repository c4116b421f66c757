"""How the code of stock generators judges and rewrites the built-in families' `schema` vectors."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from agent_events import dumps, parse
from agent_events.catalog import BUNDLES
from agent_events.contract.oracle import same_json

from . import peers
from .processes import run
from .workloads import FAMILIES

# For a family and its texts: each text as it is written back, or None if it is refused.
Rewriter = Callable[[str, list[str]], list[str | None]]

_THROUGH_QUICKTYPE = """
const { toEvent, eventToJson } = require("./events.js");
const texts = JSON.parse(require("fs").readFileSync("texts.json", "utf8"));
const rewrite = (text) => { try { return eventToJson(toEvent(text)); } catch { return null; } };
console.log(JSON.stringify(texts.map(rewrite)));
"""


def report(folder: Path) -> None:
    run(["npm", "install", "--prefix", folder, "quicktype"])
    rewriters: dict[str, Rewriter] = {
        "agent-events": partial(_each, lambda family, text: dumps(parse(text, family=family))),
        "datamodel-code-generator": partial(_each, partial(_through_stock_models, None)),
        "datamodel-code-generator, strict": partial(_each, partial(_through_stock_models, True)),
        "quicktype, JavaScript": partial(_through_quicktype, folder),
    }
    for name, rewrite in rewriters.items():
        counts: Counter[str] = Counter()
        for family in FAMILIES:
            vectors = map(json.loads, (BUNDLES / f"{family}.conformance.jsonl").read_text().splitlines())
            cases = [vector for vector in vectors if vector["level"] == "schema"]
            for case, written in zip(cases, rewrite(family, [each["text"] for each in cases]), strict=True):
                counts["valid" if case["valid"] else "invalid"] += 1
                if not case["valid"]:
                    counts["wrongly accepted"] += written is not None
                elif written is None:
                    counts["wrongly refused"] += 1
                else:
                    counts["altered"] += not same_json(json.loads(written), json.loads(case["text"]))
        print(f"{name}: {dict(sorted(counts.items()))}")


def _each(rewrite: Callable[[str, str], str], family: str, texts: list[str]) -> list[str | None]:
    def attempt(text: str) -> str | None:
        try:
            return rewrite(family, text)
        except (ValueError, LookupError, TypeError):
            return None

    return list(map(attempt, texts))


def _through_stock_models(strict: bool | None, family: str, text: str) -> str:
    model = peers.stock_models(family, keeps_unknown_keys=True).validate_json(text, strict=strict)
    return str(model.model_dump_json(by_alias=True, exclude_unset=True))


def _through_quicktype(folder: Path, family: str, texts: list[str]) -> list[str | None]:
    options = [
        "--src-lang",
        "schema",
        "--lang",
        "js",
        "--top-level",
        "Event",
        "--runtime-typecheck-ignore-unknown-properties",
    ]
    run(
        [
            folder / "node_modules/.bin/quicktype",
            *options,
            "--out",
            "events.js",
            BUNDLES / f"{family}.schema.json",
        ],
        folder,
    )
    (folder / "texts.json").write_text(json.dumps(texts))
    written: list[str | None] = json.loads(run(["node", "-e", _THROUGH_QUICKTYPE], folder))
    return written
