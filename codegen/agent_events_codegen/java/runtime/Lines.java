package agentevents.runtime;

import static java.util.Spliterator.ORDERED;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * A stream of JSON Lines, to be read once. It holds one line at a time, goes on after a line that
 * is not valid, and skips blank lines and byte order marks.
 *
 * <p>If the stream fails, its error is thrown as an {@link UncheckedIOException}.
 *
 * @param <E> the family's sealed interface
 */
public final class Lines<E extends Event> implements Iterable<Line<E>> {
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream input;
  private final Family<E> family;
  private final byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;
  private long number;
  private boolean followsReturn;
  private boolean isAtEnd;

  Lines(InputStream input, Family<E> family) {
    this.input = input;
    this.family = family;
  }

  /** The lines that are not blank, in order. */
  public Stream<Line<E>> stream() {
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator(), ORDERED), false);
  }

  @Override
  public Iterator<Line<E>> iterator() {
    return Stream.generate(this::next).takeWhile(Objects::nonNull).iterator();
  }

  private Line<E> next() {
    while (!isAtEnd) {
      byte[] text = nextText();
      number++;
      if (text.length > Json.MAX_BYTES || !isBlank(text)) {
        try {
          return new Line<>(number, family.parse(text), null);
        } catch (InvalidEventException error) {
          return new Line<>(number, null, isAtEnd && Json.isUnfinished(text) ? cutOff() : error);
        }
      }
    }
    return null;
  }

  /** Of a line past the limit, it keeps just enough to be refused. */
  private byte[] nextText() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    while (start < end || fill()) {
      start += followsReturn && buffer[start] == '\n' ? 1 : 0;
      int stop = start;
      while (stop < end && buffer[stop] != '\n' && buffer[stop] != '\r') {
        stop++;
      }
      if (line.size() <= Json.MAX_BYTES + BOM.length) {
        line.write(buffer, start, stop - start);
      }
      followsReturn = stop < end && buffer[stop] == '\r';
      start = stop + 1;
      if (stop < end) {
        break;
      }
    }
    byte[] text = line.toByteArray();
    boolean hasBom = Arrays.equals(text, 0, Math.min(text.length, BOM.length), BOM, 0, BOM.length);
    return hasBom ? Arrays.copyOfRange(text, BOM.length, text.length) : text;
  }

  private boolean fill() {
    try {
      start = 0;
      end = input.read(buffer);
      isAtEnd = end < 0;
      return !isAtEnd;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static boolean isBlank(byte[] text) {
    for (byte each : text) {
      if (each != ' ' && each != '\t') {
        return false;
      }
    }
    return true;
  }

  private static InvalidEventException cutOff() {
    return new InvalidEventException("", Code.CUT_OFF, "the input ends in the middle of an event");
  }
}
