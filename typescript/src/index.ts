/** What all families share. Each family's module, `agent-events/<family>`, exports these too. */

export type { BusOptions } from "./core/bus.js";
export { type Code, InvalidEvent, type Problem, UnknownEventType } from "./core/errors.js";
export type { Options, UnknownEvent } from "./core/family.js";
export { MAX_DEPTH, MAX_EVENT_BYTES } from "./core/jsontext.js";
export type { Recordable, RecordOptions } from "./core/recorder.js";
