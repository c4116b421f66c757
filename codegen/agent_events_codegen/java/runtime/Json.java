package agentevents.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;

/** JSON text, in and out: strict UTF-8, one value, and a limit on size. */
final class Json {
  static final int MAX_BYTES = 64 << 20;
  static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_BYTES)
                  .maxNameLength(MAX_BYTES)
                  .maxNumberLength(MAX_BYTES)
                  .build())
          .build();
  // What some reader takes for a line end or a command, and the half pairs that UTF-8 cannot hold.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]");

  private Json() {}

  static JsonNode read(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw tooLarge();
    }
    if (mayFoolJackson(bytes)) {
      strictly(bytes);
    }
    try (JsonParser parser = PARSERS.createParser(bytes)) {
      return whole(parser);
    } catch (IOException error) {
      return read(strictly(bytes)); // on bytes, Jackson cannot tell a bad key from bad syntax
    }
  }

  static JsonNode read(String text) {
    try (JsonParser parser = PARSERS.createParser(withinLimit(text))) {
      return whole(parser);
    } catch (JsonProcessingException error) {
      // Its message quotes the text, so it is neither shown nor kept as a cause.
      throw notJson(error.getLocation());
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** Whether these bytes are the start of an object, which more bytes could finish. */
  static boolean isUnfinished(byte[] bytes) {
    try (JsonParser parser = PARSERS.createNonBlockingByteArrayParser()) {
      ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
      JsonToken token = parser.nextToken();
      while (token != JsonToken.NOT_AVAILABLE && !parser.getParsingContext().inRoot()) {
        token = parser.nextToken();
      }
      return bytes.length <= MAX_BYTES && !parser.getParsingContext().inRoot();
    } catch (IOException error) {
      return false;
    }
  }

  static String write(JsonNode tree) {
    return withinLimit(printable(tree.toString()));
  }

  static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  static InvalidEventException tooLarge() {
    return new InvalidEventException("", Code.TOO_LARGE, "larger than the limit of 64 MiB");
  }

  /** Whether a byte could start an overlong form, a surrogate or a code point past the last. */
  private static boolean mayFoolJackson(byte[] bytes) {
    ByteBuffer words = ByteBuffer.wrap(bytes);
    for (int start = 0; start < bytes.length; start += Long.BYTES) {
      int end = Math.min(start + Long.BYTES, bytes.length);
      if (end - start < Long.BYTES || (words.getLong(start) & HIGH_BITS) != 0) {
        for (int index = start; index < end; index++) {
          int lead = bytes[index] & 0xFF;
          if (lead >= 0xF0 || lead == 0xED || lead == 0xE0 || lead == 0xC1 || lead == 0xC0) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static String strictly(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException error) {
      throw new InvalidEventException("", Code.NOT_JSON, "not UTF-8; save it as UTF-8");
    }
  }

  private static JsonNode whole(JsonParser parser) throws IOException {
    parser.nextToken();
    JsonNode value = TreeReader.read(parser);
    if (parser.nextToken() != null) {
      throw notJson(parser.currentTokenLocation());
    }
    return value;
  }

  private static String withinLimit(String text) {
    if (text.length() > MAX_BYTES / 3 && text.getBytes(UTF_8).length > MAX_BYTES) {
      throw tooLarge();
    }
    return text;
  }

  private static InvalidEventException notJson(JsonLocation at) {
    String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
    return new InvalidEventException("", Code.NOT_JSON, "not JSON" + place);
  }
}
