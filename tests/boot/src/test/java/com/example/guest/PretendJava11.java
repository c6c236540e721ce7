package com.example.guest;

/** An agent that makes later agents take this JVM for Java 11. */
public final class PretendJava11 {
  private PretendJava11() {}

  public static void premain(String options) {
    System.setProperty("java.class.version", "55.0");
  }
}
