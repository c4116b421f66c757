/** What is wrong with an event, and where. */

import { isWord, printable, shorten } from "./display.js";
import type { Envelope } from "./envelope.js";
import { MAX_PROBLEMS } from "./limits.js";

const PROBLEMS_SHOWN = 10;

/** The kind of a problem, as in Python. Programs may rely on these; messages may be reworded. */
export type Code =
  | "not_json"
  | "cut_off"
  | "too_deep"
  | "too_large"
  | "unknown_type"
  | "missing"
  | "wrong_type"
  | "unknown_value"
  | "out_of_range"
  | "bad_format"
  | "bad_length"
  | "unknown_key"
  | "ambiguous"
  | "unsupported_layout";

/** One fault. `pointer` is a JSON pointer into the event; a missing key points at itself. */
export interface Problem {
  readonly pointer: string;
  readonly code: Code;
  readonly message: string;
}

/** The input is not a valid event. */
export class InvalidEvent extends Error {
  override name = "InvalidEvent";
  /** The first thousand. */
  readonly problems: readonly Problem[];
  /** Whether there are problems beyond those. */
  readonly hasMore: boolean;
  /** The family that judged the event, if it came to that. */
  readonly family: string | undefined;
  /** The line on which `read` found it, from 1. */
  declare readonly line?: number;
  // The rest may hold free text. It is not enumerable, so that logging the error does not print it.
  /** The event's type, if it got as far as having one. */
  declare readonly type: string | undefined;
  /** The input, for quarantine. */
  declare readonly raw: unknown;
  /** The CloudEvents envelope in which `read` found it. */
  declare readonly envelope?: Envelope;

  constructor(problems: readonly Problem[], raw: unknown, type?: string, family?: string) {
    const [kept, hasMore] = [problems.slice(0, MAX_PROBLEMS), problems.length > MAX_PROBLEMS];
    const reasons = shown(kept).map(({ pointer, message }) => (pointer && `${pointer}: `) + message);
    if (kept.length > reasons.length)
      reasons.push(`and ${hasMore ? "over " : ""}${kept.length - reasons.length} more`);
    super([shownType(type, kept), reasons.join("; ")].filter(Boolean).join(": "));
    this.problems = kept;
    this.hasMore = hasMore;
    this.family = family;
    Object.defineProperties(this, { raw: { value: raw }, type: { value: type } });
  }

  /** A small description that leaves `raw` out, like Python's `to_dict()`: a 422 body. */
  toJSON(): {
    line?: number;
    type: string | null;
    problems: Problem[];
    problem_count: number;
    has_more?: true;
  } {
    return {
      ...(this.line !== undefined && { line: this.line }),
      type: shownType(this.type, this.problems),
      problems: shown(this.problems),
      problem_count: this.problems.length,
      ...(this.hasMore && { has_more: true }),
    };
  }
}

/** The input names a type that the contract does not have. */
export class UnknownEventType extends InvalidEvent {
  override name = "UnknownEventType";
}

/** An error about the input as a whole. */
export function refusal(code: Code, message: string, raw: unknown): InvalidEvent {
  return new InvalidEvent([{ pointer: "", code, message }], raw);
}

/** One step of a JSON pointer. */
export function step(key: string | number): string {
  return `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

function shownType(type: string | undefined, problems: readonly Problem[]): string | null {
  const isFreeText = !type || (problems[0]?.code === "unknown_type" && !isWord(type));
  return isFreeText ? null : printable(shorten(type, 200));
}

function shown(problems: readonly Problem[]): Problem[] {
  return problems
    .slice(0, PROBLEMS_SHOWN)
    .map((problem) => ({ ...problem, pointer: printable(shorten(problem.pointer, 200)) }));
}
