package agentevents.runtime;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The input is not a valid event. */
public final class InvalidEventException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;
  private static final int PROBLEMS_SHOWN = 10;

  private final Problem[] problems;

  InvalidEventException(List<Problem> problems) {
    this.problems = problems.toArray(Problem[]::new);
  }

  InvalidEventException(String pointer, Code code, String message) {
    this(List.of(new Problem(pointer, code, message)));
  }

  /** One problem a place, up to 1,000. */
  public List<Problem> problems() {
    return List.of(problems);
  }

  @Override
  public String getMessage() {
    int hidden = problems.length - PROBLEMS_SHOWN;
    return Arrays.stream(problems)
        .limit(PROBLEMS_SHOWN)
        .map(Problem::toString)
        .collect(Collectors.joining("; ", "", hidden > 0 ? "; and " + hidden + " more" : ""));
  }
}
