/** What is wrong with an event, and where. */

import { printable, shorten } from "./display.js";

const PROBLEMS_SHOWN = 10;

/** The kind of a problem, as in Python. Programs may rely on these; messages may be reworded. */
export type Code =
  | "not_json"
  | "too_deep"
  | "too_large"
  | "unknown_type"
  | "missing"
  | "wrong_type"
  | "unknown_value"
  | "out_of_range"
  | "bad_format"
  | "bad_length";

/** One fault. `pointer` is a JSON pointer into the event; a missing key points at itself. */
export interface Problem {
  readonly pointer: string;
  readonly code: Code;
  readonly message: string;
}

export type Path = readonly (string | number)[];

export function problemAt(path: Path, code: Code, message: string): Problem {
  const pointer = path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  return { pointer, code, message };
}

/** The input is not a valid event. */
export class InvalidEvent extends Error {
  override name = "InvalidEvent";
  readonly problems: readonly Problem[];
  /** The event's `type`, if it got as far as having one. */
  readonly type: string | undefined;
  /** The input, for quarantine. Not enumerable, so that logging the error does not print it. */
  declare readonly raw: unknown;

  constructor(problems: readonly Problem[], raw: unknown, type?: string) {
    const reasons = shown(problems).map(({ pointer, message }) => (pointer && `${pointer}: `) + message);
    if (problems.length > reasons.length) reasons.push(`and ${problems.length - reasons.length} more`);
    super((type ? `${printable(shorten(type))}: ` : "") + reasons.join("; "));
    this.problems = problems;
    this.type = type;
    Object.defineProperty(this, "raw", { value: raw });
  }

  /** A small description that leaves `raw` out, like Python's `to_dict()`: a 422 body. */
  toJSON(): { type: string | null; problems: Problem[]; problem_count: number } {
    return {
      type: this.type === undefined ? null : printable(shorten(this.type)),
      problems: shown(this.problems),
      problem_count: this.problems.length,
    };
  }
}

/** The input names a type that the contract does not have. */
export class UnknownEventType extends InvalidEvent {
  override name = "UnknownEventType";
}

function shown(problems: readonly Problem[]): Problem[] {
  return problems
    .slice(0, PROBLEMS_SHOWN)
    .map((problem) => ({ ...problem, pointer: printable(shorten(problem.pointer, 200)) }));
}
