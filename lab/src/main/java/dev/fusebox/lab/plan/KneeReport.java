package dev.fusebox.lab.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import dev.fusebox.control.text.Numbers;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Takes one instance's safe rate from the JSON report of a knee drill. */
public final class KneeReport {
  private static final int VERSION = 1;
  private static final long MAX_BYTES = 32 << 20;

  private KneeReport() {}

  /** Reads the report, or the {@code report.json} in a drill's output folder. */
  public static Measurement safeRate(Path path) {
    Path file = Files.isDirectory(path) ? path.resolve("report.json") : path;
    JsonNode report = read(file);
    if (report.path("version").asInt() > VERSION) {
      throw refuse(file, "a newer Fusebox wrote this report");
    }
    if (!report.path("kind").asText().equals("knee")) {
      throw refuse(file, "not the JSON report of 'fusebox drill knee'");
    }
    JsonNode rate = report.path("knee").path("safeRatePerInstance");
    if (report.path("verdict").asText().equals("couldNotRun") || rate.asDouble() <= 0) {
      throw refuse(file, "this drill measured no safe rate; run it again");
    }
    boolean found = report.path("knee").path("found").asBoolean();
    return new Measurement(
        "fleet.safeRate",
        Numbers.format(rate.decimalValue().setScale(3, RoundingMode.DOWN)) + "/s",
        "knee drill" + (found ? "" : " that never reached the knee, so a lower bound"));
  }

  private static JsonNode read(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw refuse(file, "larger than 32 MiB");
      }
      return Json.mapper().readTree(file.toFile());
    } catch (NoSuchFileException e) {
      throw refuse(file, "no such file");
    } catch (IOException e) {
      throw refuse(file, "cannot be read as JSON: " + e.getMessage());
    }
  }

  private static IllegalArgumentException refuse(Path file, String why) {
    return new IllegalArgumentException(file + ": " + why);
  }
}
