package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The decoded members of an object or an array, for a generated constructor.
 *
 * @param source the JSON that they came from
 * @param declared a value for each field or leading item, and null if it is absent
 * @param others a map of the other keys, or a list of the other items
 */
public record Values(JsonNode source, Object[] declared, Object others) {
  @SuppressWarnings("unchecked")
  public <T> T get(int index) {
    return (T) declared[index];
  }

  @SuppressWarnings("unchecked")
  public <T> T rest() {
    return (T) others;
  }
}
