package agentevents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import agentevents.runtime.Event;
import agentevents.runtime.Family;
import agentevents.runtime.InvalidEventException;
import agentevents.runtime.Value;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Makes a test of each line of a family's {@code .conformance.jsonl} files. */
record Vectors<E extends Event>(Family<E> family, Map<String, String> renamed) {
  private static final StreamReadConstraints ANY_LENGTH =
      StreamReadConstraints.builder()
          .maxStringLength(Integer.MAX_VALUE)
          .maxNameLength(Integer.MAX_VALUE)
          .maxNumberLength(Integer.MAX_VALUE)
          .build();
  private static final ObjectMapper JSON =
      new ObjectMapper(JsonFactory.builder().streamReadConstraints(ANY_LENGTH).build());

  Stream<DynamicTest> of(String name) throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (File file : new File(".").listFiles()) {
      if (file.getName().startsWith(name + ".") && file.getName().endsWith(".conformance.jsonl")) {
        for (String line :
            Files.readString(file.toPath()).replaceFirst("^\\x{feff}", "").split("\n")) {
          if (!line.isBlank()) {
            JsonNode vector = JSON.readTree(line);
            tests.add(DynamicTest.dynamicTest(vector.path("name").toString(), () -> run(vector)));
          }
        }
      }
    }
    assertFalse(tests.isEmpty(), "no vectors in " + name + ".conformance.jsonl");
    return tests.stream();
  }

  private void run(JsonNode vector) {
    try {
      byte[] text =
          vector.has("text")
              ? vector.get("text").asText().getBytes(UTF_8)
              : Base64.getDecoder().decode(vector.required("base64").asText());
      String type = vector.path("type").textValue();
      if (vector.required("valid").asBoolean()) {
        accepts(vector, text, type);
      } else {
        refuses(vector, text, type);
      }
    } catch (Exception | AssertionError error) {
      // Maven's report shows a message, but not the name of a dynamic test.
      throw new AssertionError(vector.path("name") + ": " + error, error);
    }
  }

  private void accepts(JsonNode vector, byte[] text, String type) throws Exception {
    E event = family.parse(text, type);
    assertRoundTrip(text, event);
    if (vector.has("event")) {
      assertEquals(classOf(vector.get("event")), event.getClass().getSimpleName());
    }
    List<Value> values = new ArrayList<>();
    gather(event, values);
    for (Map.Entry<String, JsonNode> variant : vector.path("variants").properties()) {
      JsonNode json = event.toTree().at(variant.getKey());
      List<String> classes =
          values.stream()
              .filter(value -> value.toTree().equals(json))
              .map(value -> value.getClass().getSimpleName())
              .toList();
      assertTrue(classes.contains(classOf(variant.getValue())), variant + ", not " + classes);
    }
  }

  private void refuses(JsonNode vector, byte[] text, String type) throws IOException {
    List<List<String>> problems =
        assertThrows(InvalidEventException.class, () -> family.parse(text, type))
            .problems()
            .stream()
            .map(problem -> List.of(problem.pointer(), problem.code().toString()))
            .toList();
    if (vector.has("problems")) {
      assertEquals(vector.get("problems"), JSON.valueToTree(problems));
    }
    assertTrue(
        problems.stream()
            .filter(each -> each.get(0).equals(vector.path("pointer").asText(each.get(0))))
            .anyMatch(each -> each.get(1).equals(vector.path("code").asText(each.get(1)))),
        vector.get("pointer") + " " + vector.get("code") + " is not among " + problems);
    if (vector.path("unknown").asBoolean()) {
      E event = family.allowingUnknown().parse(text, type);
      assertEquals("UnknownEvent", event.getClass().getSimpleName());
      assertRoundTrip(text, event);
    }
  }

  private String classOf(JsonNode name) {
    return renamed.getOrDefault(name.asText(), name.asText());
  }

  private static void assertRoundTrip(byte[] text, Event event) throws IOException {
    String written = new String(event.toJson().getBytes(UTF_8), UTF_8);
    JsonNode original = JSON.readTree(new String(text, UTF_8));
    assertTrue(original.equals(Vectors::compare, JSON.readTree(written)), "wrote " + written);
  }

  /** 3.0 equals 3. */
  private static int compare(JsonNode one, JsonNode other) {
    if (one.isNumber() && other.isNumber()) {
      return exact(one).compareTo(exact(other));
    }
    return one.equals(other) ? 0 : 1;
  }

  private static BigDecimal exact(JsonNode number) {
    return number.isDouble() ? new BigDecimal(number.doubleValue()) : number.decimalValue();
  }

  /** Finds every generated value that {@code holder} is or holds. */
  private static void gather(Object holder, List<Value> found) throws IllegalAccessException {
    Collection<?> members = List.of();
    if (holder instanceof Collection<?> items) {
      members = items;
    } else if (holder instanceof Map<?, ?> map) {
      members = map.values();
    } else if (holder instanceof Object[] items) {
      members = Arrays.asList(items);
    } else if (holder instanceof Value || holder instanceof Record) {
      for (Field field : holder.getClass().getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
          gather(field.get(holder), found);
        }
      }
    }
    if (holder instanceof Value value) {
      found.add(value);
    }
    for (Object member : members) {
      gather(member, found);
    }
  }
}
