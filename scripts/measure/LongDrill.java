import dev.fusebox.lab.drill.file.DrillFile;
import dev.fusebox.lab.drill.result.DrillReport;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.ReportFiles;
import dev.fusebox.lab.drill.simulation.World;
import dev.fusebox.lab.report.Report;
import dev.fusebox.lab.report.render.TerminalReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The program of drill-report: six hours in 100 phases, every other one an outage. */
public final class LongDrill {
  private static final String TWO_PHASES =
      """
      - {for: 216s, expect: {succeeded: 100%}}
      - {for: 216s, faults: {target: 'http:*', error: true}, expect: {target: '*#balance', transitions: open}}
      """;

  private LongDrill() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    String yaml =
        "requests: {url: 'http://localhost:1/'}\nrate: 10/s\nphases:\n" + TWO_PHASES.repeat(50);
    World world = new World();
    world.service("circuitBreaker.window=20", "fallback.value=none");
    DrillResult result =
        world.play(DrillFile.read(Files.writeString(folder.resolve("long.yaml"), yaml), Map.of()));

    long start = System.nanoTime();
    Report report = DrillReport.of(result, null);
    Files.writeString(folder.resolve("terminal.txt"), TerminalReport.render(report, false));
    ReportFiles.write(result, report, folder);
    System.out.printf(
        "%s; written in %d ms%n", result.conclusion(), (System.nanoTime() - start) / 1_000_000);
    for (String name : List.of(ReportFiles.HTML, ReportFiles.JSON)) {
      System.out.printf("%s: %d kB%n", name, Files.size(folder.resolve(name)) / 1000);
    }
  }
}
