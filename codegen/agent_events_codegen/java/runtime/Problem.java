package agentevents.runtime;

import java.io.Serializable;

/**
 * One fault in an event.
 *
 * @param pointer a JSON pointer into the event. A missing key points at itself
 * @param code the kind of fault
 * @param message what was expected. It quotes no text from the event
 */
public record Problem(String pointer, Code code, String message) implements Serializable {
  private static final int LONGEST_POINTER_SHOWN = 200;

  static String pointerTo(String key) {
    return "/" + key.replace("~", "~0").replace("/", "~1");
  }

  /** One line that is safe to print. */
  @Override
  public String toString() {
    boolean isLong = pointer.length() > LONGEST_POINTER_SHOWN;
    String place = isLong ? pointer.substring(0, LONGEST_POINTER_SHOWN) + "..." : pointer;
    return Json.printable(place.isEmpty() ? message : place + ": " + message);
  }
}
