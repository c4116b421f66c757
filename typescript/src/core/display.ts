/** Event text on its way to a person: short, and with nothing that a terminal would obey. */

// Controls, line separators, direction overrides and lone surrogates.
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]/gu;

/** `text` on one line, with unprintable characters written as JSON escapes. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function shorten(text: string, limit = 60): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 3)}...`;
}

/** A few words on a JSON value, for an error message. Containers are named, never quoted. */
export function excerpt(value: unknown): string {
  if (typeof value === "string") return printable(JSON.stringify(shorten(value, 40)));
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

/** The end of a message that offers the nearest known name, if one is near. */
export function suggestion(name: string, known: Iterable<string>): string {
  const wanted = letterPairs(name);
  let nearest = { likeness: 0.6, offer: "" };
  for (const candidate of known) {
    const pairs = letterPairs(candidate);
    const likeness = (2 * [...pairs].filter((pair) => wanted.has(pair)).length) / (pairs.size + wanted.size);
    if (likeness > nearest.likeness) nearest = { likeness, offer: `; did you mean ${excerpt(candidate)}?` };
  }
  return nearest.offer;
}

function letterPairs(name: string): Set<string> {
  const padded = ` ${shorten(name).toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}
