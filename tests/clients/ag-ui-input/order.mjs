// node order.mjs < [[event, ...], ...]  prints, for each stream, the index of the event that the client refuses, or null.
import { json } from "node:stream/consumers";
import { transformChunks, verifyEvents } from "@ag-ui/client";
import { Subject } from "rxjs";

function firstRefused(events) {
  const source = new Subject();
  let refused = false;
  source.pipe(transformChunks(), verifyEvents()).subscribe({ error: () => (refused = true) });
  for (const [index, event] of events.entries()) {
    source.next(event);
    if (refused) return index;
  }
  return null;
}

console.log(JSON.stringify((await json(process.stdin)).map(firstRefused)));
