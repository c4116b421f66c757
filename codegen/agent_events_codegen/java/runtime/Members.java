package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** Gathers the JSON of a generated record. */
public final class Members {
  private final ObjectNode object = Json.NODES.objectNode();

  public Members required(String key, Object value) {
    object.set(key, Trees.of(value));
    return this;
  }

  public Members optional(String key, Object value) {
    return value == null ? this : required(key, value);
  }

  public Members maybe(String key, Maybe<?> value) {
    return value == null || !value.isPresent() ? this : required(key, value.value());
  }

  /** The members so far and then {@code extra}, which may be null. */
  public JsonNode object(Map<String, ?> extra) {
    if (extra != null) {
      extra.forEach(
          (key, value) -> {
            if (object.replace(key, Trees.of(value)) != null) {
              String message = "is both a field and an extra key";
              throw new InvalidEventException(Problem.pointerTo(key), Code.UNKNOWN_KEY, message);
            }
          });
    }
    return object;
  }

  /** The first {@code prefix} items, whose keys are their indexes, and then {@code rest}. */
  public JsonNode array(int prefix, List<?> rest) {
    boolean hasRest = rest != null && !rest.isEmpty();
    ArrayNode array = Json.NODES.arrayNode();
    for (int index = 0; index < (hasRest ? prefix : object.size()); index++) {
      JsonNode item = object.get(Integer.toString(index));
      if (item == null) {
        throw new InvalidEventException("/" + index, Code.MISSING, "missing before a later item");
      }
      array.add(item);
    }
    return hasRest ? array.addAll((ArrayNode) Trees.of(rest)) : array;
  }
}
