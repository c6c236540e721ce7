package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A live change of settings.
 *
 * @param target a pattern
 * @param values such as {@code retry.enabled} to {@code false}
 * @param lease how long it lasts, or null for until it is undone
 */
public record SettingsChange(
    String target,
    Map<String, String> values,
    @JsonProperty("for") @Nullable Duration lease,
    @Nullable String note) {
  private static final int MAX_VALUES = 100;

  public SettingsChange {
    target = Checks.text("target", target);
    if (Checks.present("values", values).isEmpty() || values.size() > MAX_VALUES) {
      throw new IllegalArgumentException(
          "values must hold from 1 to " + MAX_VALUES + " settings, such as retry.enabled=false");
    }
    Map<String, String> checked = new LinkedHashMap<>();
    for (Map.Entry<String, String> entry : values.entrySet()) {
      String key = Checks.text("a setting's name", entry.getKey());
      String value =
          Checks.optionalText(key, Checks.present("the value of " + key, entry.getValue()));
      checked.put(key, value == null ? "" : value);
    }
    values = Collections.unmodifiableMap(checked);
    Checks.lease(lease);
    note = Checks.optionalText("note", note);
  }
}
