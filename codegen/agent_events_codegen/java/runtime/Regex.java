package agentevents.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/** A pattern that also works on long strings: Java's engine recurses each time a group repeats. */
final class Regex {
  private static final long LARGE_STACK = 256L << 20;
  private static final Executor ON_A_LARGE_STACK =
      task -> new Thread(null, task, "pattern", LARGE_STACK).start();

  private final Pattern pattern;

  Regex(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  boolean isFoundIn(String string) {
    String text = TreeReader.holdsHalfAPair(string) ? withoutHalves(string) : string;
    try {
      return pattern.matcher(text).find();
    } catch (StackOverflowError overflow) {
      try {
        return CompletableFuture.supplyAsync(pattern.matcher(text)::find, ON_A_LARGE_STACK).join();
      } catch (CompletionException again) {
        throw new InvalidEventException("", Code.TOO_LARGE, "a string is too long for its pattern");
      }
    }
  }

  /** As in every language, a pattern sees half of a surrogate pair as a private-use character. */
  private static String withoutHalves(String text) {
    int[] codes =
        text.codePoints()
            .map(code -> Character.getType(code) == Character.SURROGATE ? code + 0x101000 : code)
            .toArray();
    return new String(codes, 0, codes.length);
  }
}
