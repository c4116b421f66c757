/** What all families share. The package and each family's module export these. */

export type { BusOptions } from "./bus.js";
export type { Envelope } from "./envelope.js";
export { type Code, InvalidEvent, type Problem, UnknownEventType } from "./errors.js";
export type { Options, UnknownEvent } from "./family.js";
export type { ReadSource } from "./lines.js";
export { MAX_DEPTH, MAX_EVENT_BYTES } from "./limits.js";
export type { Entry, ReadOptions } from "./reader.js";
export type { Recordable, RecordOptions } from "./recorder.js";
