package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Decodes an array, whose leading items may each have a type of their own. */
public final class ArrayDecoder extends Decoder {
  private final List<Field> prefix;
  private final Decoder rest;
  private final Function<Values, ?> make;
  private long least;
  private long most = Long.MAX_VALUE;
  private boolean isUnique;

  public ArrayDecoder(List<Field> prefix, Decoder rest, Function<Values, ?> make) {
    this.prefix = prefix;
    this.rest = rest;
    this.make = make;
  }

  public static ArrayDecoder list(Decoder items) {
    return new ArrayDecoder(List.of(), items, Values::others);
  }

  public ArrayDecoder sized(long least, long most) {
    this.least = least;
    this.most = most;
    return this;
  }

  public ArrayDecoder unique() {
    isUnique = true;
    return this;
  }

  @Override
  Object decode(JsonNode array, Pass pass) {
    if (!array.isArray()) {
      return Faults.wrongType(types(), array);
    }
    Faults faults = Faults.ofSize(array.size(), least, most, "items");
    if (faults == null && isUnique && hasRepeat(array)) {
      faults = Faults.of(Code.BAD_FORMAT, "expected an array with no item twice");
    }
    Object[] declared = new Object[prefix.size()];
    List<Object> others = new ArrayList<>(array.size());
    for (int index = 0; index < array.size(); index++) {
      Decoder decoder = index < declared.length ? prefix.get(index).decoder() : rest;
      Object result = decoder.decode(array.get(index), pass);
      if (result instanceof Faults inner) {
        if (decoder.types().isEmpty()) {
          return tooLong(array, index, faults);
        } else if (pass.stopsAt(faults = inner.under(Integer.toString(index), faults))) {
          return faults;
        }
      } else if (index < declared.length) {
        declared[index] = result;
      } else {
        others.add(result);
      }
    }
    for (int index = 0; index < declared.length; index++) {
      declared[index] = prefix.get(index).holding(index < array.size(), declared[index]);
    }
    return faults != null
        ? faults
        : make.apply(new Values(array, declared, Collections.unmodifiableList(others)));
  }

  @Override
  Set<JsonType> types() {
    return Set.of(JsonType.ARRAY);
  }

  /** The array's own problem comes before its items', and it has only one. */
  private static Faults tooLong(JsonNode array, int room, Faults found) {
    if (found != null && found.problems.get(0).pointer().isEmpty()) {
      return found;
    }
    Faults faults = Faults.ofSize(array.size(), 0, room, "items");
    faults.problems.addAll(found == null ? List.of() : found.problems);
    return faults;
  }

  private static boolean hasRepeat(JsonNode array) {
    Set<String> seen = new HashSet<>();
    array.forEach(item -> seen.add(Trees.canonical(item)));
    return seen.size() < array.size();
  }
}
