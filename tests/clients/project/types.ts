// Compiled, never run. A @ts-expect-error fails the compilation if its line is accepted.
import { InvalidEvent, parse, read, type UnknownEvent } from "agent-events";
import * as apex from "agent-events/apex";
import * as mobilerun from "agent-events/mobilerun";
import * as pandaagi from "agent-events/pandaagi";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(same: Same<Actual, Expected>): void };
declare const body: string;

const event = apex.parse(body);
typeOf(event).is<apex.StreamEvent>(true);
if (event.type === "text-delta") typeOf(event.subagentId).is<string | undefined>(true);
if (event.type === "subagent-complete") typeOf(event.status).is<"completed" | "failed">(true);
if (apex.isToolResultEvent(event)) typeOf(event.result).is<unknown>(true);
if (apex.isTraceRecordEvent(event) && event.record.type === "step")
  typeOf(event.record.text).is<string | null>(true);
// @ts-expect-error: not narrowed
event.text;

const anything = apex.parse(body, { allowUnknown: true });
if (apex.isKnown(anything)) typeOf(anything).is<apex.StreamEvent>(true);
else typeOf(anything).is<UnknownEvent>(true);
if (apex.isTextDeltaEvent(anything)) typeOf(anything.text).is<string>(true);
apex.stringify(anything, { allowUnknown: true });
// @ts-expect-error: may be unknown
apex.stringify(anything);
// @ts-expect-error: a misspelt key
apex.stringify({ type: "text-delta", text: "", subagentID: "w1" });
// @ts-expect-error: an id is absent, never null
apex.stringify({ type: "text-delta", text: "", messageId: null });

const entry = parse(body);
if (entry.family === "pandaagi") typeOf(entry.event).is<pandaagi.StreamEvent>(true);
for await (const { family, event } of read(await fetch("/events"), { allowUnknown: true })) {
  if (family === "apex" && event.type === "text-delta") typeOf(event.text).is<string>(true);
}
for await (const { event } of apex.read((await fetch("/events")).body))
  typeOf(event).is<apex.StreamEvent>(true);
typeOf(apex.parse(body, { type: "text-delta" })).is<apex.TextDeltaEvent>(true);
[body].filter(apex.isValid);
apex.AgentEventBus.attachChild(new apex.AgentEventBus(), new apex.AgentEventBus(), "w1");

declare const value: unknown;
if (mobilerun.isScreenshotEvent(value)) typeOf(value).is<mobilerun.ScreenshotEvent>(true);
if (pandaagi.isWebSearchEvent(value)) typeOf(value.data.query).is<string>(true);
if (value instanceof InvalidEvent) typeOf(value.problems[0].pointer).is<string>(true);

const bus = new apex.AgentEventBus()
  .on("tool-call-complete", ({ toolName }) => typeOf(toolName).is<string>(true))
  .once("workflow-phase-complete", ({ summary }) => typeOf(summary["reportPath"]).is<unknown>(true))
  .attachChild(new apex.AgentEventBus(), "w1")
  .removeAllListeners("error");
typeOf(bus.emit("error", { error: new Error() })).is<boolean>(true);
// @ts-expect-error: no such event
bus.on("text_delta", () => {});
// @ts-expect-error: a required field is missing
bus.emit("text-delta", {});
// @ts-expect-error: another family's bus
bus.attachChild(new mobilerun.AgentEventBus(), "w2");

// An agent's own bus has its own event map, which may lack some of our events.
declare class TheirBus<Events> {
  on<K extends keyof Events>(event: K, handler: (payload: Events[K]) => void): this;
  off<K extends keyof Events>(event: K, handler: (payload: Events[K]) => void): this;
}
apex.record(new TheirBus<{ "text-delta": { text: string } }>(), (line) => typeOf(line).is<string>(true));
apex.record(bus, async () => {})();
