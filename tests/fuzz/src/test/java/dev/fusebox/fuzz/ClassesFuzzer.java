package dev.fusebox.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.agent.weave.classfile.ClassScan;

/** Damaged class files are scanned or refused, and never cost unbounded time or memory. */
public final class ClassesFuzzer {
  private ClassesFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Parsing.attempt(() -> ClassScan.of(input))
        .ifPresent(
            scan -> {
              assertThat(scan.name()).isNotNull();
              assertThat(scan.supertypes()).doesNotContainNull();
            });
  }
}
