package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * What every generated builder can do.
 *
 * @param <T> the type that it builds
 * @param <B> the builder's own type
 */
public abstract class Draft<T, B> {
  private final Decoder decoder;
  private final ObjectNode object;

  protected Draft(Decoder decoder, JsonNode start) {
    this.decoder = decoder;
    object = (ObjectNode) start;
  }

  /** Sets any key, whether the schema declares it or not. Null sets it to JSON's null. */
  @SuppressWarnings("unchecked")
  public final B put(String key, @Nullable Object value) {
    object.set(key, Trees.of(value));
    return (B) this;
  }

  /** Leaves a key out. */
  @SuppressWarnings("unchecked")
  public final B without(String key) {
    object.remove(key);
    return (B) this;
  }

  /**
   * The value, which shares nothing with this builder.
   *
   * @throws InvalidEventException if it is not valid
   */
  public final T build() {
    return decoder.decodeOrThrow(TreeReader.copy(object));
  }

  protected final B optional(String key, @Nullable Object value) {
    return value == null ? without(key) : put(key, value);
  }
}
