package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Decodes a value by the first branch that accepts it. An error is about the closest branch. */
public final class Union extends Decoder {
  static final Faults AMBIGUOUS =
      Faults.of(Code.BAD_FORMAT, "matches more than one variant, where the schema allows just one");

  private final boolean isExclusive;
  private final String tag;
  private final List<Decoder> leaves;
  private final Map<JsonType, List<Decoder>> byType = new EnumMap<>(JsonType.class);
  private final Map<String, List<Decoder>> byTag = new HashMap<>();

  private Union(boolean isExclusive, String tag, List<Decoder> branches) {
    this.isExclusive = isExclusive;
    leaves = branches.stream().flatMap(each -> each.leaves().stream()).distinct().toList();
    for (Decoder branch : branches) {
      branch
          .types()
          .forEach(type -> byType.computeIfAbsent(type, key -> new ArrayList<>()).add(branch));
    }
    this.tag = tag != null && objects(this).allMatch(each -> field(each, tag) != null) ? tag : null;
    if (this.tag != null) {
      objects(this)
          .flatMap(object -> field(object, tag).decoder().leaves().stream())
          .flatMap(
              each -> each instanceof Scalar word ? word.listedStrings().stream() : Stream.of())
          .forEach(word -> byTag.computeIfAbsent(word, key -> taking(Trees.of(word))));
    }
  }

  /** {@code tag} is a key that narrows the objects down, or null. */
  public static Decoder anyOf(String tag, List<Decoder> branches) {
    return new Union(false, tag, branches);
  }

  /** Refuses a value that a second branch accepts too. */
  public static Decoder oneOf(String tag, List<Decoder> branches) {
    return new Union(true, tag, branches);
  }

  @Override
  Object decode(JsonNode value, Pass pass) {
    List<Decoder> candidates = candidates(value);
    if (candidates == null) {
      return Faults.wrongType(types(), value);
    }
    return switch (candidates.size()) {
      case 0 -> badTag(value.get(tag)).under(tag, null);
      case 1 -> candidates.get(0).decode(value, pass);
      default -> pass.once(this, value, inner -> choose(candidates, value, inner));
    };
  }

  @Override
  Set<JsonType> types() {
    return byType.keySet();
  }

  @Override
  List<Decoder> leaves() {
    return leaves;
  }

  private List<Decoder> candidates(JsonNode value) {
    if (tag == null || !value.isObject()) {
      return byType.get(JsonType.of(value));
    }
    List<Decoder> listed = byTag.get(value.path(tag).textValue());
    return listed != null ? listed : taking(value.get(tag));
  }

  private List<Decoder> taking(JsonNode word) {
    return byType.get(JsonType.OBJECT).stream()
        .filter(branch -> objects(branch).anyMatch(object -> takes(object, word)))
        .toList();
  }

  private boolean takes(Decoder object, JsonNode word) {
    Field field = field(object, tag);
    return word == null ? !field.isRequired() : field.decoder().accepts(word);
  }

  private Object choose(List<Decoder> candidates, JsonNode value, Pass pass) {
    Object chosen = null;
    int matches = 0;
    for (Decoder candidate : candidates) {
      Object result = candidate.decode(value, pass);
      if (!(result instanceof Faults)) {
        chosen = result;
        if (++matches > 1 || !isExclusive) {
          break;
        }
      }
    }
    return matches == 1 ? chosen : pass.explains() ? closest(value, pass) : AMBIGUOUS;
  }

  /**
   * Of the leaves of the value's type and tag: the fewest problems, then the most required keys.
   */
  private Faults closest(JsonNode value, Pass pass) {
    Faults best = null;
    long mostKeys = 0;
    for (Decoder leaf : leaves) {
      if (!leaf.types().contains(JsonType.of(value))
          || (tag != null && value.isObject() && !takes(leaf, value.get(tag)))) {
        continue;
      }
      if (!(leaf.decode(value, pass) instanceof Faults faults)) {
        return AMBIGUOUS;
      }
      long keys = leaf instanceof ObjectDecoder object ? object.requiredKeysIn(value) : 0;
      int more = best == null ? -1 : faults.problems.size() - best.problems.size();
      if (more < 0 || (more == 0 && keys > mostKeys)) {
        best = faults;
        mostKeys = keys;
      }
    }
    return best;
  }

  private Faults badTag(JsonNode word) {
    if (word == null) {
      return Faults.missing(Set.of(JsonType.STRING));
    }
    return word.isTextual()
        ? Faults.of(
            Code.UNKNOWN_VALUE,
            "expected " + Scalar.oneOf(Trees.of(new TreeSet<>(byTag.keySet())).toString()))
        : Faults.wrongType(Set.of(JsonType.STRING), word);
  }

  private static Stream<Decoder> objects(Decoder branch) {
    return branch.leaves().stream().filter(leaf -> leaf.types().contains(JsonType.OBJECT));
  }

  private static Field field(Decoder leaf, String key) {
    return leaf instanceof ObjectDecoder object ? object.field(key) : null;
  }
}
