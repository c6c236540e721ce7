package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.text.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The ready-made drills. */
public enum DrillKind {
  BREAKER,
  LIMITER,
  FALLBACK,
  KNEE,
  OVERLOAD;

  public static DrillKind parse(String text) {
    return Arrays.stream(values())
        .filter(kind -> kind.key().equals(Names.canonical(text)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no drill " + Names.quote(text) + "; " + Names.hint(text, keys())));
  }

  public static List<String> keys() {
    return Arrays.stream(values()).map(DrillKind::key).toList();
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
