package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sheds a share of all calls at or below a level, in place of any earlier shedding.
 *
 * @param percent 0 ends the shedding
 * @param lease how long it lasts, or null for until it is ended
 */
public record ShedChange(
    Switches.Level level,
    @JsonProperty(required = true) int percent,
    @JsonProperty("for") @Nullable Duration lease,
    @Nullable String note) {
  public ShedChange {
    Checks.present("level", level);
    Checks.percent(percent);
    Checks.lease(lease);
    note = Checks.optionalText("note", note);
  }
}
