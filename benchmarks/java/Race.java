import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import events.ag_ui.AgUi;
import events.apex.Apex;
import events.claude_code.ClaudeCode;
import events.mobilerun.Mobilerun;
import events.pandaagi.Pandaagi;
import events.runtime.Family;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Times one family's generated parse and its peer in turns, and prints each one's best pass. */
public final class Race {
  private static final int ROUNDS = 40;
  private static final long NANOSECONDS_A_TURN = 25_000_000;

  // Keeps the compiler from dropping the work.
  private static Object last;

  interface Parser {
    Object parse(byte[] json) throws Exception;
  }

  public static void main(String[] arguments) throws Exception {
    String name = arguments[0];
    Family<?> family =
        switch (name) {
          case "apex" -> Apex.FAMILY;
          case "ag_ui" -> AgUi.FAMILY;
          case "claude_code" -> ClaudeCode.FAMILY;
          case "mobilerun" -> Mobilerun.FAMILY;
          default -> Pandaagi.FAMILY;
        };
    Peer peer =
        new Peer(
            name,
            List.of("apex", "ag_ui").contains(name)
                ? PropertyNamingStrategies.LOWER_CAMEL_CASE
                : PropertyNamingStrategies.SNAKE_CASE);
    for (String workload : List.of("small", "mixed", "nested")) {
      List<String> text =
          Files.readAllLines(Path.of("workloads", name + "." + workload + ".jsonl"));
      byte[][] lines = text.stream().map(line -> line.getBytes(UTF_8)).toArray(byte[][]::new);
      for (byte[] line : lines) {
        peer.learn(line, family.parse(line).getClass());
      }
      double ours = Double.MAX_VALUE;
      double theirs = Double.MAX_VALUE;
      for (int round = 0; round < ROUNDS; round++) {
        ours = Math.min(ours, secondsAPass(family::parse, lines));
        theirs = Math.min(theirs, secondsAPass(peer, lines));
      }
      System.out.println(name + " " + workload + " " + ours + " " + theirs);
    }
  }

  private static double secondsAPass(Parser parser, byte[][] lines) throws Exception {
    long start = cpuTime();
    int passes = 0;
    for (; cpuTime() - start < NANOSECONDS_A_TURN; passes++) {
      for (byte[] line : lines) {
        last = parser.parse(line);
      }
    }
    return (cpuTime() - start) / 1e9 / passes;
  }

  private static long cpuTime() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }
}
