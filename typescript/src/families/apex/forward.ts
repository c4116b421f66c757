import type { Forward } from "../../core/bus.js";

// A spawn or a completion already names its own agent, so there the child is the parent.
const ID_KEYS = [
  ["parentSubagentId", "parentSessionId"],
  ["subagentId", "sessionId"],
] as const;

/** Fills the ids that are missing or empty, so the innermost wins. An event with no ids stays on its bus. */
export const forward: Forward = (payload, childId, { properties = {} }) => {
  const keys = ID_KEYS.find(([agent]) => agent in properties);
  return keys && { ...payload, ...Object.fromEntries(keys.map((key) => [key, payload[key] || childId])) };
};
