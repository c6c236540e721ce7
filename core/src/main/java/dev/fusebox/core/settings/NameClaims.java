package dev.fusebox.core.settings;

import dev.fusebox.core.kind.Attribute;
import java.util.HashMap;
import java.util.Map;

/** Checks that all guards which share a name have the same settings. Not thread-safe. */
public final class NameClaims {
  private final Map<String, Claim> claims = new HashMap<>();

  private record Claim(String method, String settings) {}

  /**
   * Notes that a method uses a guard's name.
   *
   * @throws IllegalArgumentException if another method gave the name other settings
   */
  public void claim(String method, GuardSettings guard) {
    String name = guard.sharedName();
    if (name == null) {
      return;
    }
    String settings = guard.commonText();
    Claim first = claims.putIfAbsent(name, new Claim(method, settings));
    if (first != null && !first.settings.equals(settings)) {
      throw new IllegalArgumentException(
          "name: '%s' has other settings on %s (%s) than here (%s); make them equal, or use another name"
              .formatted(guard.get(Attribute.NAME), first.method, first.settings, settings));
    }
  }
}
