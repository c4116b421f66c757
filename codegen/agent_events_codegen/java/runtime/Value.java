package agentevents.runtime;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;

/** Any generated type. Every {@code ObjectMapper} writes it with the schema's keys. */
public interface Value extends JsonSerializable {
  /** This value as JSON, not validated. */
  JsonNode toTree();

  @Override
  default void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
    toTree().serialize(out, provider);
  }

  @Override
  default void serializeWithType(JsonGenerator out, SerializerProvider provider, TypeSerializer ids)
      throws IOException {
    serialize(out, provider);
  }
}
