package dev.fusebox.lab.plan.input;

import dev.fusebox.control.text.Numbers;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.Knee;
import dev.fusebox.lab.drill.result.ReportFiles;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;

/** Takes one instance's safe rate from the JSON report of a knee drill. */
public final class KneeReport {
  private KneeReport() {}

  /** Reads the report, or the {@code report.json} in a drill's output folder. */
  public static MeasuredInput safeRate(Path path) {
    DrillResult report = ReportFiles.read(path);
    if (!report.kind().equals("knee")) {
      throw new IllegalArgumentException(path + ": not the JSON report of 'fusebox drill knee'");
    }
    Knee knee = report.knee();
    if (knee == null || report.verdict() == DrillResult.Verdict.COULD_NOT_RUN) {
      throw new IllegalArgumentException(path + ": this drill measured no safe rate; run it again");
    }
    BigDecimal rate = BigDecimal.valueOf(knee.safeRatePerInstance()).setScale(3, RoundingMode.DOWN);
    return new MeasuredInput(
        "fleet.safeRate",
        Numbers.format(rate) + "/s",
        "knee drill" + (knee.found() ? "" : " that never reached the knee, so a lower bound"));
  }
}
