// node judge.mjs PACKAGE < {name: SSE text}  prints  {name: {problems, messages}}
import { json } from "node:stream/consumers";
import { from, lastValueFrom, observeOn, asapScheduler, toArray } from "rxjs";

const { AbstractAgent, enforceEvents, parseSSEStream, transformChunks, verifyEvents } = await import(
  process.argv[2]
);

delete process.env.SUPPRESS_TRANSFORMATION_WARNINGS;
let problems;
console.warn = console.error = (...words) => problems.push(words.join(" "));

class Replay extends AbstractAgent {
  run() {
    return from(this.events);
  }
}

function* chunks(text) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += 1 << 18) {
    yield { type: "data", data: bytes.subarray(start, start + (1 << 18)) };
  }
}

async function judge(text) {
  problems = [];
  const agent = new Replay();
  try {
    // The parser subscribes at once, so the chunks must wait until the checks are listening.
    const parsed = parseSSEStream(from(chunks(text)).pipe(observeOn(asapScheduler)));
    agent.events = await lastValueFrom(
      parsed.pipe(enforceEvents(), transformChunks(), verifyEvents(), toArray()),
    );
    // The client's checks let a stream simply stop.
    if (!["RUN_FINISHED", "RUN_ERROR"].includes(agent.events.at(-1)?.type)) {
      problems.push("the last run has no end");
    }
    await agent.runAgent();
  } catch (error) {
    problems.push(error.message);
  }
  return { problems, messages: agent.messages };
}

const verdicts = {};
for (const [name, text] of Object.entries(await json(process.stdin))) verdicts[name] = await judge(text);
console.log(JSON.stringify(verdicts));
