package dev.fusebox.page;

import dev.fusebox.RateLimited;
import dev.fusebox.Switchable;
import dev.fusebox.harness.Puppet;

/** An application with markup wherever it can put text, and with things for the page to warn of. */
public final class OddApp {
  static final String MARKUP = "<img src=x onerror=alert(1)><b>&amp;";

  private OddApp() {}

  public static void main(String[] args) throws Exception {
    Puppet.serve(OddApp.class);
  }

  @Switchable(MARKUP)
  static void feature() {}

  @RateLimited(MARKUP)
  static void unusable() {}

  @RateLimited(value = "10/s", shared = true)
  static void shared() {}
}
