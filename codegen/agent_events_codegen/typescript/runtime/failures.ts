/** Keeps a consumer's failure away from the agent, and an error's attachments out of logs. */

import { printable, shorten } from "./display.js";
import type { JsonObject } from "./rules.js";

export type OnError = (error: unknown, type: string) => unknown;

/** Calls `action`. What it throws or rejects with goes to `onError`, or to the console if that fails too. */
export function shielded<T>(
  action: (argument: T) => unknown,
  argument: T,
  type: string,
  onError: OnError,
): void {
  try {
    const result = action(argument) as PromiseLike<unknown> | undefined;
    if (typeof result?.then === "function") result.then(undefined, (error) => report(error, type, onError));
  } catch (error) {
    report(error, type, onError);
  }
}

/** An `OnError` that writes one line to the console. */
export function logging(what: string): OnError {
  return (error, type) => console.error(`agent-events: ${what} "${type}": ${briefly(error)}`);
}

export function isError(value: unknown): value is Error {
  // An Error from a frame or a sandbox is no instance of ours.
  return value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";
}

/** An error's other fields can hold the prompt and the response headers. */
export function essentials(error: Error): { name: string; message: string; code?: string | number } {
  const { name, message, code } = error as unknown as JsonObject;
  return {
    name: typeof name === "string" ? name : "Error",
    message: typeof message === "string" ? message : "",
    ...((typeof code === "string" || Number.isFinite(code)) && { code: code as string | number }),
  };
}

function report(error: unknown, type: string, onError: OnError): void {
  // An async function runs at once, and turns a throw and a rejection into one thing.
  (async () => onError(error, type))()
    .catch((failure) => logging("onError failed on")(failure, type))
    .catch(() => {});
}

function briefly(error: unknown): string {
  if (!isError(error))
    return typeof error === "string" ? printable(shorten(error, 500)) : `(${typeof error})`;
  const { name, message } = essentials(error);
  return printable(shorten(`${name}: ${message}`, 500));
}
