package dev.fusebox.agent.boot;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * The jar's entry points. The build marks this one class as Java 8 bytecode, so that an old JVM
 * gets one line instead of a crash. It must keep to what Java 8 has, and have no nested class.
 */
public final class Entry {
  private static final double JAVA_17_CLASS_VERSION = 61;

  private Entry() {}

  /** Runs for {@code -javaagent:fusebox.jar=OPTIONS}. */
  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    if (javaIsNewEnough()) {
      Launcher.premain(options == null ? "" : options, instrumentation);
    }
  }

  /** Runs when the jar is loaded into a running JVM. */
  public static void agentmain(@Nullable String argument, Instrumentation instrumentation) {
    if (javaIsNewEnough()) {
      Launcher.agentmain(argument == null ? "" : argument, instrumentation);
    }
  }

  /** Runs for {@code java -jar fusebox.jar}. */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    System.exit(javaIsNewEnough() ? Launcher.commandLine(args) : 2);
  }

  /**
   * For the JUnit extension: the address, with the token, of this JVM's dashboard. It is empty if
   * the agent has no dashboard, and null if the agent is not running.
   */
  public static @Nullable String dashboardLink() {
    return Launcher.dashboardLink();
  }

  private static boolean javaIsNewEnough() {
    if (Double.parseDouble(System.getProperty("java.class.version")) >= JAVA_17_CLASS_VERSION) {
      return true;
    }
    System.err.println(
        "[fusebox] WARNING: Fusebox needs Java 17 or later and this is Java "
            + System.getProperty("java.version")
            + ", so it does nothing.");
    return false;
  }
}
