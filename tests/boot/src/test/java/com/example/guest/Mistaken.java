package com.example.guest;

import dev.fusebox.Fallback;

/** Has an annotation that cannot be used. */
final class Mistaken {
  private Mistaken() {}

  @Fallback("nowhere")
  static String call() {
    return "ran";
  }
}
