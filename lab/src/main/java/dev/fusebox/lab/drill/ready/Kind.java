package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.text.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The ready-made drills. */
enum Kind {
  BREAKER,
  LIMITER,
  FALLBACK,
  KNEE;

  static Kind parse(String text) {
    return Arrays.stream(values())
        .filter(kind -> kind.key().equals(Names.canonical(text)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no drill " + Names.quote(text) + "; " + Names.hint(text, keys())));
  }

  static List<String> keys() {
    return Arrays.stream(values()).map(Kind::key).toList();
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
