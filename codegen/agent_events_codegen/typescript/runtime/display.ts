/** Event text on its way to a person: short, and with nothing that a terminal would obey. */

// Controls, line separators, direction overrides and lone surrogates.
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]/gu;
// Names have digits only at the end of a part, where keys and tokens mix them in.
const WORD = /^(?:[A-Za-z]+\d{0,2}(?:[-_./:$]+|$))+$/;
const MOST_LISTED = 12;

/** `text` on one line, with unprintable characters written as JSON escapes. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function shorten(text: string, limit = 60): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 3)}...`;
}

/** Whether `text` looks like a name. Anything else may be a secret, and no message quotes it. */
export function isWord(text: string, limit = 64): boolean {
  return text.length <= limit && WORD.test(text);
}

/** A few words on a JSON value, for an error message. A string is quoted only if it is so short a word. */
export function excerpt(value: unknown, wordLimit = 0): string {
  if (typeof value === "string") return isWord(value, wordLimit) ? `"${value}"` : "a string";
  if (typeof value !== "object" || value === null) return shorten(String(value), 40);
  return Array.isArray(value) ? "an array" : "an object";
}

/** A schema's value, or a name that the caller gave, as printable JSON. */
export function quoted(value: unknown): string {
  return printable(shorten(typeof value === "string" ? JSON.stringify(value) : String(value), 200));
}

export function oneOf(values: readonly unknown[]): string {
  const listed = values.slice(0, MOST_LISTED).map(quoted).join(", ");
  const more = values.length > MOST_LISTED ? ` and ${values.length - MOST_LISTED} more` : "";
  return values.length > 1 ? `one of ${listed}${more}` : listed;
}

/** The end of a message that offers the nearest known name, if one is near. */
export function suggestion(name: string, known: Iterable<string>): string {
  const wanted = padded(name);
  const pairs = Array.from({ length: wanted.length - 1 }, (_, at) => wanted.slice(at, at + 2));
  let nearest = { likeness: 0.6, offer: "" };
  for (const candidate of known) {
    const theirs = padded(candidate);
    let shared = 0;
    for (const pair of pairs) if (theirs.includes(pair)) shared++;
    const likeness = (2 * shared) / (pairs.length + theirs.length - 1);
    if (likeness > nearest.likeness) nearest = { likeness, offer: `; did you mean ${quoted(candidate)}?` };
  }
  return nearest.offer;
}

function padded(name: string): string {
  return ` ${shorten(name).toLowerCase()} `;
}
