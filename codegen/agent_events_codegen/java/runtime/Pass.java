package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * One walk over a value.
 *
 * @param explains whether to find every problem. Otherwise the walk stops at the first
 * @param results what unions have decided so far, or null outside any union
 */
record Pass(boolean explains, Map<Union, Map<JsonNode, Object>> results) {
  static final Pass VERDICT = new Pass(false, null);
  static final Pass EXPLANATION = new Pass(true, null);

  boolean stopsAt(Faults faults) {
    return !explains || faults.isFull();
  }

  /** Nested unions would otherwise judge a place once for every choice above it. */
  Object once(Union union, JsonNode value, Function<Pass, Object> decide) {
    if (results == null) {
      return decide.apply(new Pass(explains, new HashMap<>()));
    }
    Map<JsonNode, Object> known = results.computeIfAbsent(union, key -> new IdentityHashMap<>());
    if (!known.containsKey(value)) {
      known.put(value, decide.apply(this));
    }
    return known.get(value);
  }
}
