package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a decoder gives in place of a value. Its pointers start at that value. */
final class Faults {
  private static final int MAX_PROBLEMS = 1000;
  // Every problem under a key repeats it, so one huge key could otherwise fill the heap.
  private static final int MAX_POINTER_CHARACTERS = 16 << 20;

  final List<Problem> problems = new ArrayList<>();
  private long characters;

  static Faults of(Code code, String message) {
    Faults faults = new Faults();
    faults.problems.add(new Problem("", code, message));
    return faults;
  }

  static Faults wrongType(Set<JsonType> expected, JsonNode value) {
    String got = JsonType.describe(Set.of(JsonType.of(value)));
    return of(Code.WRONG_TYPE, "expected " + JsonType.describe(expected) + ", got " + got);
  }

  static Faults missing(Set<JsonType> expected) {
    return of(Code.MISSING, "missing; expected " + JsonType.describe(expected));
  }

  /** Null if {@code size} is within the bounds. */
  static Faults ofSize(int size, long least, long most, String units) {
    if (least <= size && size <= most) {
      return null;
    }
    String bound = size < least ? "at least " + least : "at most " + most;
    return of(Code.BAD_LENGTH, "expected " + bound + " " + units + ", got " + size);
  }

  /** Adds these, which are about the member {@code key}, to its holder's, which may be null. */
  Faults under(String key, Faults holder) {
    Faults all = holder == null ? new Faults() : holder;
    String step = Problem.pointerTo(key);
    for (int index = 0; index < problems.size() && !all.isFull(); index++) {
      Problem problem = problems.get(index);
      all.problems.add(new Problem(step + problem.pointer(), problem.code(), problem.message()));
      all.characters += step.length() + problem.pointer().length();
    }
    return all;
  }

  boolean isFull() {
    return problems.size() >= MAX_PROBLEMS || characters > MAX_POINTER_CHARACTERS;
  }

  InvalidEventException error() {
    return new InvalidEventException(problems);
  }
}
