import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategy;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.NullifyingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import events.runtime.Event;
import events.runtime.Maybe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * networknt's validator on the event's own definition, and then Jackson's binding of the same tree
 * to the same records. It does less than we do: it drops unknown keys, and skips nested unions.
 */
final class Peer implements Race.Parser {
  private static final String BUNDLE = "urn:bundle";

  private record Kind(Schema schema, ObjectReader reader) {}

  private final ObjectMapper mapper = new ObjectMapper();
  private final SchemaRegistry schemas;
  private final Map<String, Kind> kinds = new HashMap<>();

  Peer(String family, PropertyNamingStrategy naming) throws IOException {
    String bundle = Files.readString(Path.of("events", family + ".schema.json"));
    schemas =
        SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_7, registry -> registry.schemas(Map.of(BUNDLE, bundle)));
    mapper
        .setPropertyNamingStrategy(naming)
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
        .addMixIn(Maybe.class, BindsItsValue.class)
        .registerModule(new SimpleModule().setDeserializerModifier(new SkipsUnions()));
  }

  /** Prepares for the type of this event. */
  void learn(Event event) {
    String definition = BUNDLE + "#/definitions/" + event.getClass().getSimpleName();
    kinds.computeIfAbsent(
        event.type(),
        type ->
            new Kind(
                schemas.getSchema(SchemaLocation.of(definition)),
                mapper.readerFor(event.getClass())));
  }

  @Override
  public Object parse(byte[] json) throws IOException {
    JsonNode tree = mapper.readTree(json);
    Kind kind = kinds.get(tree.get("type").textValue());
    if (!kind.schema().validate(tree, OutputFormat.BOOLEAN)) {
      throw new IllegalStateException("the peer refuses a valid event");
    }
    return kind.reader().readValue(tree);
  }

  private abstract static class BindsItsValue {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static <T> Maybe<T> of(T value) {
      return null;
    }
  }

  private static final class SkipsUnions extends BeanDeserializerModifier {
    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription type, JsonDeserializer<?> usual) {
      return type.getBeanClass().isInterface() ? NullifyingDeserializer.instance : usual;
    }
  }
}
