// Emits a family's public names, and the rules from which its errors are worded.
import { eventsOf, rulesOf } from "./bundle.mjs";

export function emitSchema(bundle) {
  return `import type { Bundle } from "../../../core/schema.js";
export const bundle: Bundle = JSON.parse(${JSON.stringify(JSON.stringify(rulesOf(bundle)))});
`;
}

export function emitApi(bundle, hasForwarding) {
  const events = eventsOf(bundle);
  return `import { Bus, type BusOptions } from "../../../core/bus.js";
import { Family } from "../../../core/family.js";
${hasForwarding ? 'import { forward } from "../forward.js";' : "const forward = undefined;"}
import { bundle } from "./schema.js";
import type { StreamEvent } from "./types.js";
import * as validators from "./validators.js";

export * from "../../../index.js";
export type * from "./types.js";

export type EventType = StreamEvent["type"];
/** The event that has this \`type\`. */
export type EventOf<T extends EventType> = Extract<StreamEvent, { type: T }>;
/** What a bus carries under each name: the event without its \`type\`. */
export type AgentEventMap = { [T in EventType]: Omit<EventOf<T>, "type"> };

const family = new Family<StreamEvent>(bundle, [
${events.map(({ title, tag }) => `  [${tag}, validators.${title}],`).join("\n")}
]);
export const { eventTypes, isKnown, isValid, parse, record, stringify } = family;

export class AgentEventBus extends Bus<AgentEventMap> {
  constructor(options?: BusOptions) {
    super(family.schemas, forward, options);
  }
}

${events.map(emitGuard).join("\n")}`;
}

function emitGuard({ title, tag }) {
  return `export function is${title.replace(/Event$/, "")}Event(event: unknown): event is EventOf<${tag}> {
  return validators.${title}(event);
}
`;
}
