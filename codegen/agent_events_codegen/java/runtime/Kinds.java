package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Says which of a family's events a value is. Only generated code needs it.
 *
 * @param <E> the family's sealed interface
 */
public final class Kinds<E extends Event> {
  /** One event class. Several may share a type. */
  public record Kind(String type, Class<?> model, Decoder decoder) {}

  /** A type, or the start of several, that more than its own one event may be of. */
  public record Group(String type, Decoder union) {}

  final Class<E> events;
  final Map<Class<?>, Kind> byClass = new HashMap<>();
  private final String tag;
  private final Map<String, Decoder> byType = new HashMap<>();
  private final Decoder root;
  private final BiFunction<String, ObjectNode, E> unknown;

  /**
   * @param tag the key that holds the type, or null
   * @param groups the one whose type is null has the events that may leave the tag out
   * @param root the family's own union, which may refuse a value that two events accept
   */
  public Kinds(
      Class<E> events,
      String tag,
      List<Kind> kinds,
      List<Group> groups,
      Decoder root,
      BiFunction<String, ObjectNode, E> unknown) {
    this.events = events;
    this.tag = tag;
    this.root = root;
    this.unknown = unknown;
    kinds.forEach(kind -> byClass.put(kind.model(), kind));
    kinds.forEach(kind -> byType.put(kind.type(), kind.decoder()));
    groups.forEach(group -> byType.put(group.type(), group.union()));
  }

  E decode(JsonNode value, String type, boolean allowsUnknown) {
    if (!(value instanceof ObjectNode object)) {
      throw Faults.wrongType(Set.of(JsonType.OBJECT), value).error();
    }
    JsonNode word = tag == null ? null : value.get(tag);
    if (type == null && word != null && !word.isTextual()) {
      throw Faults.wrongType(Set.of(JsonType.STRING), word).under(tag, null).error();
    }
    String name = type == null && word != null ? word.textValue() : type;
    Decoder decoder = byType.get(name);
    if (decoder == null) {
      if (name == null) {
        throw Faults.missing(Set.of(JsonType.STRING)).under(tag, null).error();
      } else if (allowsUnknown) {
        return unknown.apply(name, object);
      }
      String pointer = type == null ? Problem.pointerTo(tag) : "";
      throw new InvalidEventException(pointer, Code.UNKNOWN_TYPE, "unknown event type");
    }
    E event = decoder.decodeOrThrow(value);
    boolean hasRivals = decoder.leaves().size() > 1 && (type == null || word != null);
    if (hasRivals && !root.accepts(value)) {
      throw Union.AMBIGUOUS.error();
    }
    return event;
  }

  /** Throws unless an event's JSON is valid for its own class, and a reader would take it. */
  void check(E event, JsonNode tree) {
    Kind kind = byClass.get(event.getClass());
    if (kind != null) {
      kind.decoder().decodeOrThrow(tree);
    }
    if (kind == null || byType.get(kind.type()) != kind.decoder()) {
      decode(tree, tag != null && tree.has(tag) ? null : event.type(), kind == null);
    }
  }
}
