package agentevents.runtime;

import org.jspecify.annotations.Nullable;

/**
 * One line of a log: an event, or why it is none.
 *
 * @param <E> the family's sealed interface
 * @param number counts from 1
 * @param event null if the line is not valid
 * @param error null if the line is valid
 */
public record Line<E>(long number, @Nullable E event, @Nullable InvalidEventException error) {
  /** The event, for a caller that stops at the first line that is not valid. */
  public E orThrow() {
    if (error != null) {
      throw error;
    }
    return event;
  }
}
