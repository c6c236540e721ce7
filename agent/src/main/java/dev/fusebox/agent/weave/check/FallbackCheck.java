package dev.fusebox.agent.weave.check;

import dev.fusebox.agent.settings.GuardSettings;

/** What makes a fallback unusable, whichever method it names. */
public final class FallbackCheck {
  private FallbackCheck() {}

  /**
   * Checks a fallback.
   *
   * @param hasKey whether the method has a {@code @Key} parameter
   * @param hasOneResult false for a method that returns nothing, or a stream of results
   */
  public static void check(
      GuardSettings guard, Interceptors around, boolean hasKey, boolean hasOneResult) {
    around.requireNoWritingTransaction();
    String cache = around.resultCache();
    if (cache != null) {
      throw new IllegalArgumentException(
          "would answer inside "
              + cache
              + ", so its stand-in value would be cached and served after the outage; move it to"
              + " a caller outside the cache");
    }
    if (guard.nanos("lastGood") == 0) {
      if (guard.text("value").isEmpty()) {
        throw new IllegalArgumentException("value: name the fallback method, or set lastGood");
      }
    } else if (!hasKey && !guard.flag("sameForAll")) {
      throw new IllegalArgumentException(
          "lastGood: one caller's result could be served to another; mark the parameter that says"
              + " who is asking with @Key, or set sameForAll = true");
    } else if (!hasOneResult) {
      throw new IllegalArgumentException(
          "lastGood: the method has no single result to keep; name a fallback method");
    }
  }
}
