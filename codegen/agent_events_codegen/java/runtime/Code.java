package agentevents.runtime;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The kind of a problem. Programs may rely on these, while messages may be reworded. */
public enum Code {
  NOT_JSON,
  CUT_OFF,
  TOO_DEEP,
  TOO_LARGE,
  UNKNOWN_TYPE,
  MISSING,
  WRONG_TYPE,
  UNKNOWN_VALUE,
  OUT_OF_RANGE,
  BAD_FORMAT,
  BAD_LENGTH,
  UNKNOWN_KEY;

  /** The spelling that every language shares, such as {@code wrong_type}. */
  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
