import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategy;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import events.runtime.Maybe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * networknt's validator on the event's own definition, and then Jackson's binding of the same tree
 * to the same records. It does less than we do: it drops unknown keys, and leaves unions untyped.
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
        .registerModule(new SimpleModule().setDeserializerModifier(new LeavesUnionsUntyped()));
  }

  /** Prepares for the events that have this one's class. */
  void learn(byte[] json, Class<?> model) throws IOException {
    SchemaLocation definition =
        SchemaLocation.of(BUNDLE + "#/definitions/" + model.getSimpleName());
    kinds.computeIfAbsent(
        nameOf(mapper.readTree(json)),
        name -> new Kind(schemas.getSchema(definition), mapper.readerFor(model)));
  }

  @Override
  public Object parse(byte[] json) throws IOException {
    JsonNode tree = mapper.readTree(json);
    Kind kind = kinds.get(nameOf(tree));
    if (!kind.schema().validate(tree, OutputFormat.BOOLEAN)) {
      throw new IllegalStateException("the peer refuses a valid event");
    }
    return kind.reader().readValue(tree);
  }

  private static String nameOf(JsonNode event) {
    return event.path(event.has("subtype") ? "subtype" : "type").textValue();
  }

  private abstract static class BindsItsValue {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static <T> Maybe<T> of(T value) {
      return null;
    }
  }

  private static final class LeavesUnionsUntyped extends BeanDeserializerModifier {
    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription type, JsonDeserializer<?> usual) {
      return type.getBeanClass().isInterface() ? new Untyped() : usual;
    }
  }

  /**
   * Binds plain maps and lists, as the classes of jsonschema2pojo do. A record cannot keep them.
   */
  private static final class Untyped extends JsonDeserializer<Object> {
    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      context.readValue(parser, Object.class);
      return null;
    }
  }
}
