package agentevents.runtime;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.util.function.Function;

/** Has Jackson read a family's interface, and each of its events, through our decoders. */
final class EventModule extends SimpleModule {
  private static final long serialVersionUID = 1;

  EventModule(Kinds<?> kinds, boolean allowsUnknown) {
    super(kinds.events.getName());
    add(kinds.events, tree -> kinds.decode(tree, null, allowsUnknown));
    kinds.byClass.forEach((model, kind) -> add(model, kind.decoder()::decodeOrThrow));
  }

  private <T> void add(Class<T> model, Function<JsonNode, Object> decode) {
    addDeserializer(
        model,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser parser, DeserializationContext context)
              throws IOException {
            try {
              return model.cast(decode.apply(TreeReader.read(parser)));
            } catch (InvalidEventException error) {
              throw JsonMappingException.from(parser, error.getMessage(), error);
            }
          }
        });
  }
}
