package agentevents.runtime;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;

/** An event of any family. */
public interface Event extends Value {
  /** The name of the event's type, whichever key holds it. */
  String type();

  /**
   * The event as one line of JSON, which is safe to encode as UTF-8.
   *
   * @throws InvalidEventException if the event is not valid
   */
  String toJson();

  @Override
  default void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
    Json.read(toJson()).serialize(out, provider);
  }
}
