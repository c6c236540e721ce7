package dev.fusebox.agent.start;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Set;

/**
 * Defines the bridge in {@code java.lang}, which every loader and module can reach. Appending to
 * the boot class path would do too, but makes the JVM print a warning.
 */
final class BridgeDefinition {
  private BridgeDefinition() {}

  /** Defines the bridge, unless an earlier attach has left it there. */
  static void ensure(Instrumentation instrumentation) {
    Module base = Object.class.getModule();
    Module agent = BridgeDefinition.class.getModule();
    instrumentation.redefineModule(
        base, Set.of(), Map.of(), Map.of("java.lang", Set.of(agent)), Set.of(), Map.of());
    try {
      if (Class.forName(base, "java.lang.FuseboxBridge2") == null) {
        define("java/lang/FuseboxTicket2.class");
        define("java/lang/FuseboxBridge2.class");
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot define the bridge", e);
    }
  }

  private static void define(String file) throws IOException, IllegalAccessException {
    try (InputStream in = BridgeDefinition.class.getClassLoader().getResourceAsStream(file)) {
      MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(requireNonNull(in).readAllBytes());
    }
  }
}
