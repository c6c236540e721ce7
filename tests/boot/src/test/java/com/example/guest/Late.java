package com.example.guest;

import dev.fusebox.RateLimited;

/** A guarded class that is loaded only when a test asks for it. */
final class Late {
  private Late() {}

  @RateLimited("1/d")
  static String limited() {
    return "ran";
  }
}
