package agentevents.runtime;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import java.util.StringJoiner;

/** Turns Java values into JSON, and compares JSON as JSON Schema does. */
public final class Trees {
  private Trees() {}

  /** The JSON of a generated value, a node, a scalar, a collection or a map with string keys. */
  public static JsonNode of(Object value) {
    if (value == null) {
      return Json.NODES.nullNode();
    } else if (value instanceof String text) {
      return Json.NODES.textNode(text);
    } else if (value instanceof Boolean flag) {
      return Json.NODES.booleanNode(flag);
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof JsonNode node) {
      return node;
    } else if (value instanceof Value generated) {
      return generated.toTree();
    } else if (value instanceof Collection<?> items) {
      ArrayNode array = Json.NODES.arrayNode();
      items.forEach(item -> array.add(of(item)));
      return array;
    } else if (value instanceof Map<?, ?> map
        && map.keySet().stream().allMatch(String.class::isInstance)) {
      ObjectNode object = Json.NODES.objectNode();
      map.forEach((key, item) -> object.set((String) key, of(item)));
      return object;
    }
    return Json.NODES.pojoNode(value); // refused, with its pointer, when the tree is checked
  }

  /** The same text for equal values, whatever their order of keys or spelling of numbers. */
  static String canonical(JsonNode value) {
    if (value.isValueNode()) {
      return value.isNumber() ? exact(value).toPlainString() : value.toString();
    }
    StringJoiner text = new StringJoiner(",", value.isArray() ? "[" : "{", "]");
    if (value.isArray()) {
      value.forEach(item -> text.add(canonical(item)));
    }
    value.properties().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(each -> text.add(of(each.getKey()) + ":" + canonical(each.getValue())));
    return text.toString();
  }

  static int compare(JsonNode one, JsonNode other) {
    double difference = one.doubleValue() - other.doubleValue();
    return difference != 0 ? (int) Math.signum(difference) : exact(one).compareTo(exact(other));
  }

  static BigDecimal exact(JsonNode number) {
    return number.isDouble() ? new BigDecimal(number.doubleValue()) : number.decimalValue();
  }

  /** A double as its shortest decimal, which {@code Double.toString} misses before Java 19. */
  static BigDecimal asWritten(JsonNode number) {
    return number.isDouble()
        ? new BigDecimal(NumberOutput.toString(number.doubleValue(), true))
        : number.decimalValue();
  }

  private static JsonNode number(Number number) {
    if (number instanceof Integer || number instanceof Short || number instanceof Byte) {
      return Json.NODES.numberNode(number.intValue());
    } else if (number instanceof Long whole) {
      return Json.NODES.numberNode(whole);
    } else if (number instanceof BigInteger whole) {
      return Json.NODES.numberNode(whole);
    } else if (number instanceof BigDecimal decimal && decimal.scale() == 0) {
      return Json.NODES.numberNode(decimal.toBigInteger());
    }
    // Through its digits, so that the float 0.1 does not become 0.10000000149.
    return Json.NODES.numberNode(Double.parseDouble(number.toString()));
  }
}
