package agentevents.runtime;

import static agentevents.runtime.Json.NODES;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Builds a tree from Jackson's tokens, under the rules on depth, keys and numbers. */
final class TreeReader {
  private static final int MAX_DEPTH = 128;
  private static final int MORE_DIGITS_THAN_A_DOUBLE = 400;

  private TreeReader() {}

  /** A copy of a tree that was made elsewhere, if it obeys the rules. */
  static JsonNode copy(JsonNode tree) {
    try (JsonParser parser = tree.traverse()) {
      parser.nextToken();
      return read(parser);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** The value that starts at the parser's current token. */
  static JsonNode read(JsonParser parser) throws IOException {
    if (!parser.hasCurrentToken()) {
      throw new InvalidEventException("", Code.NOT_JSON, "not JSON: there is no value");
    }
    return value(parser, parser.currentToken(), 0);
  }

  private static JsonNode value(JsonParser parser, JsonToken token, int depth) throws IOException {
    if (depth == MAX_DEPTH && token.isStructStart()) {
      String top = pointer(parser.getParsingContext()).replaceFirst("(?s)(?<=.)/.*", "");
      throw new InvalidEventException(top, Code.TOO_DEEP, "nested deeper than 128 levels");
    }
    return switch (token) {
      case START_OBJECT -> object(parser, depth + 1);
      case START_ARRAY -> array(parser, depth + 1);
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT -> finite(parser, integer(parser));
      case VALUE_NUMBER_FLOAT -> finite(parser, NODES.numberNode(parser.getDoubleValue()));
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(token == JsonToken.VALUE_TRUE);
      case VALUE_NULL -> NODES.nullNode();
      default -> throw notJson(parser.getParsingContext(), "not a JSON value");
    };
  }

  private static JsonNode object(JsonParser parser, int depth) throws IOException {
    ObjectNode object = NODES.objectNode();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      if (holdsHalfAPair(key)) {
        JsonStreamContext holder = parser.getParsingContext().getParent();
        throw notJson(holder, "a key holds half of a surrogate pair");
      }
      object.replace(key, value(parser, parser.nextToken(), depth));
    }
    return object;
  }

  private static JsonNode array(JsonParser parser, int depth) throws IOException {
    ArrayNode array = NODES.arrayNode();
    for (JsonToken token = parser.nextToken(); !token.isStructEnd(); token = parser.nextToken()) {
      array.add(value(parser, token, depth));
    }
    return array;
  }

  private static JsonNode integer(JsonParser parser) throws IOException {
    if (parser.getTextLength() > MORE_DIGITS_THAN_A_DOUBLE) {
      return NODES.numberNode(Double.POSITIVE_INFINITY); // converting it would take quadratic time
    }
    return switch (parser.getNumberType()) {
      case INT -> NODES.numberNode(parser.getIntValue());
      case LONG -> NODES.numberNode(parser.getLongValue());
      default -> NODES.numberNode(parser.getBigIntegerValue());
    };
  }

  private static JsonNode finite(JsonParser parser, JsonNode number) {
    if (!Double.isFinite(number.doubleValue())) {
      String message = "NaN, Infinity and numbers that overflow a double are not JSON";
      throw notJson(parser.getParsingContext(), message);
    }
    return number;
  }

  static boolean holdsHalfAPair(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (Character.isSurrogate(text.charAt(index))) {
        return !UTF_8.newEncoder().canEncode(text);
      }
    }
    return false;
  }

  private static String pointer(JsonStreamContext place) {
    return place == null ? "" : place.pathAsPointer().toString();
  }

  private static InvalidEventException notJson(JsonStreamContext place, String message) {
    return new InvalidEventException(pointer(place), Code.NOT_JSON, message);
  }
}
