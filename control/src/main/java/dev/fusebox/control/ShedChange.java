package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sheds a share of all calls at or below a level, in place of any earlier shedding. If that is at
 * the same level, its end and its note are kept unless new ones are given.
 *
 * @param percent 0 ends the shedding
 * @param lease how long it lasts; null keeps the end in force, if there is one
 * @param lasting true to drop the end that the shedding in force has; otherwise null
 * @param whenHeader holds it to one tester's requests; null for everybody's
 */
public record ShedChange(
    Switches.Level level,
    @JsonProperty(required = true) int percent,
    @JsonProperty("for") @Nullable Duration lease,
    @Nullable String note,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean lasting,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable TesterHeader whenHeader) {

  public ShedChange(
      Switches.Level level, int percent, @Nullable Duration lease, @Nullable String note) {
    this(level, percent, lease, note, null, null);
  }

  public ShedChange {
    Checks.present("level", level);
    Checks.percent(percent);
    Checks.lease(lease);
    // An older agent refuses the field, so it is sent only where it matters.
    lasting = Boolean.TRUE.equals(lasting) ? lasting : null;
    if (lasting != null && lease != null) {
      throw new IllegalArgumentException("give either for or lasting, not both");
    }
    note = Checks.optionalText("note", note);
  }
}
