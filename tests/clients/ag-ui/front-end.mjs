// node front-end.mjs URL  runs the agent there twice in one thread, and prints what a front end would hold.
import { HttpAgent } from "@ag-ui/client";

const agent = new HttpAgent({ url: process.argv[2], threadId: "thread-1" });
const ends = [];
for (const runId of ["first", "second"]) {
  await agent.runAgent(
    { runId },
    {
      onRunFinishedEvent: ({ event }) => void ends.push(event),
      onRunErrorEvent: ({ event }) => void ends.push(event),
    },
  );
}
console.log(JSON.stringify({ messages: agent.messages, ends }));
