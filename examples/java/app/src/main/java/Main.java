import com.example.events.apex.Apex;
import com.example.events.apex.ApexEvent;
import com.example.events.apex.TextDeltaEvent;
import com.example.events.apex.ToolResultEvent;
import com.example.events.runtime.Line;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Counts what an Apex log holds, and reports each line that is not valid.
 *
 * <pre>
 * agent-events vendor events --family apex --lang java --package com.example.events
 * mvn -q package
 * java -cp 'app/target/classes:app/target/dependency/*' Main ../logs/apex.jsonl
 * </pre>
 */
public final class Main {
  public static void main(String[] arguments) {
    if (arguments.length != 1) {
      System.err.println("usage: Main FILE");
      System.exit(2);
    }
    try (InputStream input = Files.newInputStream(Path.of(arguments[0]))) {
      System.exit(count(arguments[0], input) ? 0 : 1);
    } catch (IOException | UncheckedIOException error) {
      System.err.println(error);
      System.exit(2);
    }
  }

  private static boolean count(String file, InputStream input) {
    long characters = 0;
    long results = 0;
    long invalid = 0;
    for (Line<ApexEvent> line : Apex.read(input)) {
      if (line.error() != null) {
        System.out.println(file + ":" + line.number() + ": " + line.error().getMessage());
        invalid++;
      } else if (line.event() instanceof TextDeltaEvent delta) {
        characters += delta.text().codePoints().count();
      } else if (line.event() instanceof ToolResultEvent) {
        results++;
      }
    }
    System.out.println(
        characters + " characters of text, " + results + " tool results, " + invalid + " invalid");
    return invalid == 0;
  }
}
