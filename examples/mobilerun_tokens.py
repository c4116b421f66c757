"""Token tracking for a Mobilerun run.

python examples/mobilerun_tokens.py examples/logs/mobilerun.jsonl
"""

import asyncio
import sys

from agent_events import follow


async def main() -> None:
    run = follow(sys.argv[1])  # with the SDK: follow(agent.run())
    async for event in run.stream_events():
        if usage := getattr(event, "usage", None):
            print(f"{usage.total_tokens} tokens, {run.summary.usage.total_tokens} so far")
    summary = await run
    print(f"{summary.outcome} after {summary.usage.requests} requests: {summary.reason!r}")


asyncio.run(main())
