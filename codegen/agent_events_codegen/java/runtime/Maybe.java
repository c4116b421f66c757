package agentevents.runtime;

import org.jspecify.annotations.Nullable;

/**
 * The value of a key that may be absent or null, where the two differ.
 *
 * @param <T> the type of the value
 * @param isPresent whether the key is there, even if it holds null
 * @param value null if the key is absent or holds null
 */
public record Maybe<T>(boolean isPresent, @Nullable T value) {
  /** Refuses a value for a key that is absent. */
  public Maybe {
    if (!isPresent && value != null) {
      throw new IllegalArgumentException("an absent key has no value");
    }
  }

  /** The key is left out. */
  public static <T> Maybe<T> absent() {
    return new Maybe<>(false, null);
  }

  /** The key holds this value, which may be null. */
  public static <T> Maybe<T> of(@Nullable T value) {
    return new Maybe<>(true, value);
  }

  /** The value, or {@code other} if the key is absent or holds null. */
  public T orElse(T other) {
    return value == null ? other : value;
  }
}
