package dev.fusebox.bench.run;

import java.io.IOException;
import java.util.List;

/**
 * What a comparison needs around it. It is made before the first fork and closed after the last.
 */
public interface Surroundings extends AutoCloseable {
  /** Arguments for every forked JVM. Agent options go as {@code -Dfusebox.NAME=VALUE}. */
  List<String> jvmArguments();

  @Override
  default void close() throws IOException {}

  /** Nothing at all. */
  final class None implements Surroundings {
    @Override
    public List<String> jvmArguments() {
      return List.of();
    }
  }
}
