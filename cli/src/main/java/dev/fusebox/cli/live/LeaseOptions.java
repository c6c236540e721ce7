package dev.fusebox.cli.live;

import dev.fusebox.control.text.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For how long a live change lasts, and why it was made. */
final class LeaseOptions {
  @Option(names = "--for", paramLabel = "DURATION", description = "Undo it after so long.")
  @Nullable Duration duration;

  @Option(names = "--note", paramLabel = "TEXT", description = "Why, for the log and the page.")
  @Nullable String note;

  /** The end of a sentence about the change, given the command that undoes it. */
  String until(String undo) {
    return duration == null
        ? " until 'fusebox " + undo + "'."
        : " for " + Durations.format(duration) + ".";
  }

  /** What is left of a lease, in whole seconds; a dash for none. */
  static String left(@Nullable Long millis) {
    return millis == null ? "-" : (millis + 999) / 1000 + "s";
  }
}
