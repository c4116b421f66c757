package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Decodes a value that has no members. The first rule that it breaks gives the problem. */
public final class Scalar extends Decoder {
  private static final int LONGEST_LIST_SHOWN = 200;

  private final Set<JsonType> types;
  private final Function<JsonNode, ?> convert;
  // Each gives null for a value that obeys it.
  private final List<Function<JsonNode, Faults>> rules = new ArrayList<>();
  private final Set<String> strings = new HashSet<>();
  private boolean isListed;

  Scalar(Set<JsonType> types, Function<JsonNode, ?> convert) {
    this.types = types;
    this.convert = convert;
  }

  public static Scalar none() {
    return new Scalar(EnumSet.of(JsonType.NULL), value -> null);
  }

  public static Scalar bool() {
    return new Scalar(EnumSet.of(JsonType.BOOLEAN), JsonNode::booleanValue);
  }

  public static Scalar string() {
    return new Scalar(EnumSet.of(JsonType.STRING), JsonNode::textValue);
  }

  /** An integer that the rules keep within a {@code long}. */
  public static Scalar int64() {
    return new Scalar(EnumSet.of(JsonType.INTEGER), JsonNode::longValue);
  }

  public static Scalar integer() {
    return new Scalar(EnumSet.of(JsonType.INTEGER), value -> Trees.exact(value).toBigInteger());
  }

  public static Scalar number() {
    return new Scalar(EnumSet.of(JsonType.INTEGER, JsonType.FRACTION), JsonNode::numberValue);
  }

  public static Scalar enumeration(Value[] constants) {
    Map<String, Value> byText = new HashMap<>();
    for (Value constant : constants) {
      byText.put(constant.toTree().textValue(), constant);
    }
    return new Scalar(EnumSet.of(JsonType.STRING), value -> byText.get(value.textValue()))
        .among(Trees.of(List.of(constants)).toString());
  }

  /** Takes only the items of this JSON array. */
  public Scalar among(String array) {
    Set<String> others = new HashSet<>();
    Set<JsonType> listedTypes = EnumSet.noneOf(JsonType.class);
    for (JsonNode each : Json.read(array)) {
      listedTypes.add(JsonType.of(each));
      if (each.isTextual()) {
        strings.add(each.textValue());
      } else {
        others.add(Trees.canonical(each));
      }
    }
    types.retainAll(listedTypes);
    isListed = true;
    return rule(
        value ->
            value.isTextual()
                ? strings.contains(value.textValue())
                : others.contains(Trees.canonical(value)),
        Code.UNKNOWN_VALUE,
        oneOf(array));
  }

  /** Takes the schema's spelling of a pattern, for messages, and then Java's. */
  public Scalar matching(String written, String pattern) {
    Regex regex = new Regex(pattern);
    return rule(
        value -> regex.isFoundIn(value.textValue()), Code.BAD_FORMAT, "a match of " + written);
  }

  public Scalar minimum(String bound) {
    return bounded(bound, order -> order >= 0, "at least ");
  }

  public Scalar maximum(String bound) {
    return bounded(bound, order -> order <= 0, "at most ");
  }

  public Scalar exclusiveMinimum(String bound) {
    return bounded(bound, order -> order > 0, "more than ");
  }

  public Scalar exclusiveMaximum(String bound) {
    return bounded(bound, order -> order < 0, "less than ");
  }

  public Scalar multipleOf(String step) {
    BigDecimal divisor = new BigDecimal(step);
    return rule(
        value -> Trees.asWritten(value).remainder(divisor).signum() == 0,
        Code.OUT_OF_RANGE,
        "a multiple of " + step);
  }

  public Scalar sized(long least, long most) {
    rules.add(
        value -> {
          String text = value.textValue();
          return Faults.ofSize(text.codePointCount(0, text.length()), least, most, "characters");
        });
    return this;
  }

  public Scalar excluding(Scalar other) {
    if (other.rules.isEmpty()) {
      types.removeAll(other.types);
    }
    Code code = other.isListed ? Code.UNKNOWN_VALUE : Code.BAD_FORMAT;
    return rule(value -> !other.accepts(value), code, "a value that \"not\" does not rule out");
  }

  @Override
  Object decode(JsonNode value, Pass pass) {
    if (!types.contains(JsonType.of(value))) {
      return Faults.wrongType(types, value);
    }
    for (int index = 0; index < rules.size(); index++) {
      Faults faults = rules.get(index).apply(value);
      if (faults != null) {
        return faults;
      }
    }
    return convert.apply(value);
  }

  @Override
  Set<JsonType> types() {
    return types;
  }

  Set<String> listedStrings() {
    return strings;
  }

  static String oneOf(String array) {
    return "one of " + (array.length() > LONGEST_LIST_SHOWN ? "the schema's values" : array);
  }

  private Scalar bounded(String bound, IntPredicate isWithin, String phrase) {
    JsonNode limit = Json.read(bound);
    return rule(
        value -> isWithin.test(Trees.compare(value, limit)), Code.OUT_OF_RANGE, phrase + bound);
  }

  private Scalar rule(Predicate<JsonNode> holds, Code code, String expected) {
    Faults broken = Faults.of(code, "expected " + expected);
    rules.add(value -> holds.test(value) ? null : broken);
    return this;
  }
}
