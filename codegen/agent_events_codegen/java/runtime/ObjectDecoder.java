package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Decodes an object: first its size, then its declared keys in order, then its other keys. */
public final class ObjectDecoder extends Decoder {
  private final Field[] fields;
  private final Map<String, Field> byKey = new HashMap<>();
  private final Decoder rest;
  private final Function<Values, ?> make;
  private long least;
  private long most = Long.MAX_VALUE;

  public ObjectDecoder(List<Field> fields, Decoder rest, Function<Values, ?> make) {
    this.fields = fields.toArray(Field[]::new);
    this.rest = rest;
    this.make = make;
    fields.forEach(field -> byKey.put(field.key(), field));
  }

  public static ObjectDecoder map(Decoder values) {
    return new ObjectDecoder(List.of(), values, Values::others);
  }

  public ObjectDecoder sized(long least, long most) {
    this.least = least;
    this.most = most;
    return this;
  }

  @Override
  Object decode(JsonNode object, Pass pass) {
    if (!object.isObject()) {
      return Faults.wrongType(types(), object);
    }
    Faults faults = Faults.ofSize(object.size(), least, most, "keys");
    Object[] declared = new Object[fields.length];
    int unread = object.size();
    for (int index = 0; index < fields.length; index++) {
      Field field = fields[index];
      JsonNode value = unread == 0 ? null : object.get(field.key());
      Object result = null;
      if (value != null) {
        unread--;
        result = member(field.decoder(), value, pass);
      } else if (field.isRequired()) {
        result = Faults.missing(field.decoder().types());
      }
      if (!(result instanceof Faults inner)) {
        declared[index] = field.holding(value != null, result);
      } else if (pass.stopsAt(faults = inner.under(field.key(), faults))) {
        return faults;
      }
    }
    if (unread == 0) {
      return faults != null ? faults : make.apply(new Values(object, declared, Map.of()));
    }
    Map<String, Object> others = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      if (!byKey.containsKey(entry.getKey())) {
        Object result = member(rest, entry.getValue(), pass);
        if (!(result instanceof Faults inner)) {
          others.put(entry.getKey(), result);
        } else if (pass.stopsAt(faults = inner.under(entry.getKey(), faults))) {
          return faults;
        }
      }
    }
    return faults != null
        ? faults
        : make.apply(new Values(object, declared, Collections.unmodifiableMap(others)));
  }

  @Override
  Set<JsonType> types() {
    return Set.of(JsonType.OBJECT);
  }

  /** Null if the key is not declared. */
  Field field(String key) {
    return byKey.get(key);
  }

  long requiredKeysIn(JsonNode object) {
    return byKey.values().stream()
        .filter(each -> each.isRequired() && object.has(each.key()))
        .count();
  }

  private static Object member(Decoder decoder, JsonNode value, Pass pass) {
    Object result = decoder.decode(value, pass);
    boolean isForbidden = result instanceof Faults && decoder.types().isEmpty();
    return isForbidden ? Faults.of(Code.UNKNOWN_KEY, "unknown key") : result;
  }
}
