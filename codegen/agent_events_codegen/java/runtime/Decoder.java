package agentevents.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Checks a value by one schema and makes its Java value. Only generated code needs these. */
public abstract class Decoder {
  Decoder() {}

  /** The Java value, or else {@link Faults}. */
  abstract Object decode(JsonNode value, Pass pass);

  abstract Set<JsonType> types();

  /** The decoders that do the work here, with every union opened. */
  List<Decoder> leaves() {
    return List.of(this);
  }

  final boolean accepts(JsonNode value) {
    return !(decode(value, Pass.VERDICT) instanceof Faults);
  }

  @SuppressWarnings("unchecked")
  final <T> T decodeOrThrow(JsonNode value) {
    Object result = decode(value, Pass.VERDICT);
    if (result instanceof Faults) {
      throw ((Faults) decode(value, Pass.EXPLANATION)).error();
    }
    return (T) result;
  }

  /** Takes null as well. */
  public final Decoder orNull() {
    return lazy(() -> Union.anyOf(null, List.of(this, Scalar.none())));
  }

  /** Wraps each value that this one makes. */
  public final <T> Decoder as(Function<T, ?> wrap) {
    return new Lazy(() -> this) {
      @Override
      @SuppressWarnings("unchecked")
      Object decode(JsonNode value, Pass pass) {
        Object result = super.decode(value, pass);
        return result == null || result instanceof Faults ? result : wrap.apply((T) result);
      }
    };
  }

  /** Made on first use, so that types can hold each other and load in any order. */
  public static Decoder lazy(Supplier<Decoder> make) {
    return new Lazy(make);
  }

  /** One list from several, since a method holds only 64 KB of code. */
  @SafeVarargs
  public static <T> List<T> joined(Supplier<List<T>>... parts) {
    List<T> all = new ArrayList<>();
    for (Supplier<List<T>> part : parts) {
      all.addAll(part.get());
    }
    return all;
  }

  /** Takes any value, as it is. */
  public static Decoder anything() {
    return new Scalar(EnumSet.allOf(JsonType.class), value -> value);
  }

  /** Takes no value. */
  public static Decoder nothing() {
    return new Scalar(EnumSet.noneOf(JsonType.class), value -> null);
  }

  private static class Lazy extends Decoder {
    private final Supplier<Decoder> make;
    private volatile Decoder made;

    Lazy(Supplier<Decoder> make) {
      this.make = make;
    }

    private Decoder made() {
      if (made == null) {
        made = make.get(); // threads that race make equal decoders
      }
      return made;
    }

    @Override
    Object decode(JsonNode value, Pass pass) {
      return made().decode(value, pass);
    }

    @Override
    Set<JsonType> types() {
      return made().types();
    }

    @Override
    List<Decoder> leaves() {
      return made().leaves();
    }
  }
}
