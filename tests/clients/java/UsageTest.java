import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import my.events.runtime.InvalidEventException;
import my.events.runtime.Maybe;
import my.events.shop.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What the vectors cannot try: the package as a program uses it. */
class UsageTest {
  private static final String ORDER = "{\"type\":\"order\",\"id\":\"a\"}";

  record Batch(List<ShopEvent> events, Order last) {}

  @Test
  void aBuilderKeepsAbsentAndNullApart() {
    Order order = Order.builder().id("a").build();
    assertEquals(ORDER, order.toJson());
    assertEquals(Maybe.absent(), order.note());
    Order noted = order.toBuilder().note(null).put("seq", 1).build();
    assertEquals(Maybe.of(null), noted.note());
    assertEquals(Map.of("seq", new IntNode(1)), noted.extra());
    assertEquals(noted, Shop.parse(noted.toJson()));
    assertEquals(order, noted.toBuilder().without("note").without("seq").build());
  }

  @Test
  void numbersAndUnionsHaveTheirOwnTypes() {
    BigInteger huge = BigInteger.TEN.pow(30).add(BigInteger.ONE);
    OrderSize size = new OrderSize.OfString("s");
    Order order = Order.builder().id("a").hash(huge).count(3L).size(size).build();
    Order copy = (Order) Shop.parse(order.toJson());
    assertEquals(huge, copy.hash());
    assertEquals(3L, copy.count());
    assertEquals("s", assertInstanceOf(OrderSize.OfString.class, copy.size()).value());
  }

  @Test
  void buildingAndWritingValidate() {
    assertProblem("/id missing", () -> Order.builder().build());
    assertProblem("/count out_of_range", () -> Order.builder().id("a").count(-1L).build());
    assertProblem("/x/1 not_json", () -> Order.builder().put("x", List.of(1, Double.NaN)).build());
    assertProblem("/x not_json", () -> Order.builder().put("x", new Object()).build());
    assertProblem("/id wrong_type", () -> new Order(null, null, null, null, null, null).toJson());
    Order twice = new Order("a", null, null, null, null, Map.of("id", new IntNode(1)));
    assertProblem("/id unknown_key", twice::toJson);
  }

  @Test
  void anUnknownEventIsNoWayAroundTheSchema() {
    UnknownEvent event = (UnknownEvent) Shop.FAMILY.allowingUnknown().parse("{\"type\":\"new\"}");
    event.json().put("type", "order");
    assertProblem("/id missing", event::toJson);
  }

  @Test
  void textStaysOnOneLineAndOutOfMessages() {
    String json = Order.builder().id("\u2028\u009b\ud83d😀").build().toJson();
    assertEquals(ORDER.replace("\"a\"", "\"\\u2028\\u009b\\ud83d😀\""), json);
    for (String text : List.of("{\"type\":secret}", "{\"type\":\"secret\"}", ORDER + " secret")) {
      Exception error = assertThrows(InvalidEventException.class, () -> Shop.parse(text));
      assertFalse(error.toString().contains("secret"));
      assertNull(error.getCause());
    }
  }

  @Test
  void onlyStrictUtf8IsRead() {
    for (String hex : "c080 e08080 eda0bd f0808080 f4908080 f5808080 80 c3 ff".split(" ")) {
      byte[] bad = HexFormat.of().parseHex(hex);
      for (String place : List.of("{\"type\":\"order\",\"id\":\"%s\"}", "{\"%s\":1}")) {
        for (int shift = 0; shift < 8; shift++) {
          String text = place.formatted("x".repeat(shift) + "?".repeat(bad.length));
          byte[] bytes = text.getBytes(UTF_8);
          System.arraycopy(bad, 0, bytes, text.indexOf('?'), bad.length);
          assertProblem(" not_json", () -> Shop.parse(bytes));
        }
      }
    }
    assertProblem(" not_json", () -> Shop.parse(ORDER.getBytes(UTF_16)));
  }

  @Test
  void theReaderAccountsForEveryLine() {
    String log = "\ufeff" + ORDER + "\r\n \r\n{}\r" + ORDER + "\n{\"id\n{\"type\":\"ord";
    List<String> expected = List.of("1 order", "3 missing", "4 order", "5 not_json", "6 cut_off");
    assertEquals(expected, outcomes(new ByteArrayInputStream(log.getBytes(UTF_8))));
    InputStream trickle =
        new ByteArrayInputStream(log.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, 1);
          }
        };
    assertEquals(expected, outcomes(trickle));
  }

  @Test
  void theReaderGoesOnAfterALineThatIsTooLarge() {
    byte[] tail = ("\n" + ORDER).getBytes(UTF_8);
    byte[] log = new byte[(65 << 20) + tail.length];
    Arrays.fill(log, (byte) ' ');
    System.arraycopy(tail, 0, log, 65 << 20, tail.length);
    assertEquals(List.of("1 too_large", "2 order"), outcomes(new ByteArrayInputStream(log)));
  }

  @Test
  void aMapperWithTheModuleValidatesBothWays() throws Exception {
    ObjectMapper mapper = new ObjectMapper().registerModule(Shop.FAMILY.module());
    String json = "{\"events\":[" + ORDER + "],\"last\":" + ORDER + "}";
    assertEquals(json, mapper.writeValueAsString(mapper.readValue(json, Batch.class)));
    String coerced = ORDER.replace("\"a\"", "1");
    for (Class<?> type : List.of(Order.class, ShopEvent.class)) {
      Exception error =
          assertThrows(JsonMappingException.class, () -> mapper.readValue(coerced, type));
      assertInstanceOf(InvalidEventException.class, error.getCause());
    }
    Order bad = new Order(null, null, null, null, null, null);
    assertThrows(JsonMappingException.class, () -> mapper.writeValueAsString(bad));
  }

  @Test
  void aTreeIsCopied() throws Exception {
    ObjectNode tree = (ObjectNode) new ObjectMapper().readTree(ORDER);
    ObjectNode inner = tree.putObject("x");
    ShopEvent event = Shop.FAMILY.parse(tree);
    inner.put("late", 1);
    assertEquals(ORDER.replace("}", ",\"x\":{}}"), event.toJson());
  }

  @Test
  void aPatternWorksOnALongString() {
    assertEquals(100_000, Limits.builder().slug("a-".repeat(50_000)).build().slug().length());
    assertProblem(
        "/slug bad_format", () -> Limits.builder().slug("a-".repeat(50_000) + "!").build());
  }

  @Test
  void nestedUnionsTakeNoExponentialTime() {
    String json =
        "{\"type\":\"limits\",\"chain\":" + "{\"next\":".repeat(120) + "1" + "}".repeat(121);
    assertProblem("/chain" + "/next".repeat(120) + " wrong_type", () -> Shop.parse(json));
  }

  @Test
  void anErrorHoldsAThousandProblems() {
    String json = "{\"type\":\"limits\",\"words\":[" + "1,".repeat(5000) + "1]}";
    assertEquals(
        1000, assertThrows(InvalidEventException.class, () -> Shop.parse(json)).problems().size());
  }

  @Test
  void anObjectTooWideForARecordHasTheSameMethods() {
    Wide wide = Wide.builder().key299("last").put("other", 1).build();
    assertEquals("last", wide.key299());
    assertNull(wide.key0());
    assertEquals(List.of("other"), List.copyOf(wide.extra().keySet()));
    assertEquals(wide, wide.toBuilder().build());
  }

  @Test
  void awkwardNamesAreReadable() {
    Names names =
        Names.builder()
            .id(1)
            .underscoreId(2)
            .atType(3)
            .plus1(4)
            .minus1(5)
            .größe(6)
            .class_(7)
            .build();
    assertEquals(
        "{\"type\":\"names\",\"id\":1,\"_id\":2,\"@type\":3,\"+1\":4,\"-1\":5,\"größe\":6,\"class\":7}",
        names.toJson());
    assertEquals("grosse", Grosse.builder().build().type());
    assertEquals("list", ListType.builder().build().type());
  }

  private static List<String> outcomes(InputStream log) {
    return Shop.read(log).stream()
        .map(
            line ->
                line.number()
                    + " "
                    + (line.error() == null
                        ? line.event().type()
                        : line.error().problems().get(0).code()))
        .toList();
  }

  private static void assertProblem(String expected, Executable action) {
    var problem = assertThrows(InvalidEventException.class, action).problems().get(0);
    assertEquals(expected, problem.pointer() + " " + problem.code());
  }
}
