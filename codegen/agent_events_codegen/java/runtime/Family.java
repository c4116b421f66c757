package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.Module;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the events of one family. It is immutable, and threads may share it.
 *
 * <p>Each method throws {@link InvalidEventException} for an event that is not valid. A {@code
 * type} is the event's type where that stands outside the body, as in a header or a topic.
 *
 * @param <E> the family's sealed interface
 */
public final class Family<E extends Event> {
  private final Kinds<E> kinds;
  private final boolean allowsUnknown;

  /** For generated code. */
  public Family(Kinds<E> kinds) {
    this(kinds, false);
  }

  private Family(Kinds<E> kinds, boolean allowsUnknown) {
    this.kinds = kinds;
    this.allowsUnknown = allowsUnknown;
  }

  /** The same family, but an event of a type that it lacks becomes an {@code UnknownEvent}. */
  public Family<E> allowingUnknown() {
    return new Family<>(kinds, true);
  }

  /** The event that these UTF-8 bytes spell. */
  public E parse(byte[] json) {
    return parse(json, null);
  }

  /** The event of this type that these UTF-8 bytes spell. */
  public E parse(byte[] json, @Nullable String type) {
    return kinds.decode(Json.read(json), type, allowsUnknown);
  }

  /** The event that this text spells. */
  public E parse(String json) {
    return parse(json, null);
  }

  /** The event of this type that this text spells. */
  public E parse(String json, @Nullable String type) {
    return kinds.decode(Json.read(json), type, allowsUnknown);
  }

  /** The event that this tree holds. It shares nothing with the tree. */
  public E parse(JsonNode json) {
    return parse(json, null);
  }

  /** The event of this type that this tree holds. */
  public E parse(JsonNode json, @Nullable String type) {
    return kinds.decode(TreeReader.copy(json), type, allowsUnknown);
  }

  /** Each line of a stream of JSON Lines, as it arrives. The caller closes the stream. */
  public Lines<E> read(InputStream input) {
    return new Lines<>(input, this);
  }

  /** The event as one line of JSON. */
  public String toJson(E event) {
    JsonNode tree = TreeReader.copy(event.toTree());
    kinds.check(event, tree);
    return Json.write(tree);
  }

  /** Makes an {@code ObjectMapper} validate these events wherever it reads one. */
  public Module module() {
    return new EventModule(kinds, allowsUnknown);
  }
}
