package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.stream.Collectors;

/** The types of JSON, made not to overlap: a number is either whole or a fraction. */
enum JsonType {
  BOOLEAN("a boolean"),
  STRING("a string"),
  INTEGER("an integer"),
  FRACTION("a number"),
  OBJECT("an object"),
  ARRAY("an array"),
  NULL("null");

  private final String phrase;

  JsonType(String phrase) {
    this.phrase = phrase;
  }

  static JsonType of(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> BOOLEAN;
      case STRING -> STRING;
      case NUMBER -> value.canConvertToExactIntegral() ? INTEGER : FRACTION;
      case OBJECT -> OBJECT;
      case ARRAY -> ARRAY;
      default -> NULL;
    };
  }

  static String describe(Set<JsonType> types) {
    if (types.isEmpty() || types.size() == values().length) {
      return types.isEmpty() ? "no value" : "any value";
    }
    return types.stream()
        .filter(type -> type != INTEGER || !types.contains(FRACTION))
        .sorted()
        .map(type -> type.phrase)
        .collect(Collectors.joining(" or "));
  }
}
