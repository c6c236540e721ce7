package dev.fusebox.agent.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds the guards that share a name to the same settings. Not thread-safe. */
public final class NameClaims {
  private final Map<String, List<Claim>> claims = new HashMap<>();

  private record Claim(Object scope, String method, String settings) {}

  /**
   * Notes that a method uses a guard's name.
   *
   * @param scope stands for the class loader: a redeployed application may change its settings
   * @throws IllegalArgumentException if another method gave the name other settings
   */
  public void claim(Object scope, String method, GuardSettings guard) {
    String name = guard.sharedName();
    if (name == null) {
      return;
    }
    String settings = guard.commonText();
    List<Claim> present = claims.get(name);
    if (present == null) {
      present = new ArrayList<>();
      claims.put(name, present);
    }
    for (Claim claim : present) {
      if (claim.scope != scope) {
        continue;
      }
      if (claim.settings.equals(settings)) {
        return;
      }
      throw new IllegalArgumentException(
          "name: '"
              + guard.text("name")
              + "' has other settings on "
              + claim.method
              + " ("
              + claim.settings
              + ") than here ("
              + settings
              + "); make them equal, or use another name");
    }
    present.add(new Claim(scope, method, settings));
  }
}
