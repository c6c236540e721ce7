package dev.fusebox.agent.boot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands each entry point over to the private class loader, and remembers the one running agent.
 * This class stays in the JVM for good, so after a detach it holds nothing of that loader.
 */
final class Launcher {
  private static final String AGENT = "dev.fusebox.agent.start.AgentLifecycle";
  private static final String COMMAND_LINE = "dev.fusebox.agent.start.CommandLine";

  /** Takes an argument and whether the JVM is already running; tells whether the agent runs. */
  private static @Nullable BiPredicate<String, Boolean> agent;

  private Launcher() {}

  static void premain(String options, Instrumentation instrumentation) {
    deliver(null, options, false, instrumentation);
  }

  /**
   * The command line names its jar on a first line. This class may stem from an earlier attach of a
   * jar that has since been replaced.
   */
  static void agentmain(String argument, Instrumentation instrumentation) {
    int end = argument.indexOf('\n');
    File jar = end < 0 ? null : new File(argument.substring(0, end));
    deliver(jar, argument.substring(end + 1), true, instrumentation);
  }

  @SuppressWarnings("unchecked") // Only JDK types cross the boundary between the loaders.
  static int commandLine(String[] args) throws IOException, ReflectiveOperationException {
    File jar = ownJar();
    ClassLoader loader = new PrivateLoader(jar);
    Thread.currentThread().setContextClassLoader(loader);
    Object main = loader.loadClass(COMMAND_LINE).getConstructor(File.class).newInstance(jar);
    return ((ToIntFunction<String[]>) main).applyAsInt(args);
  }

  static synchronized @Nullable String dashboardLink() {
    return agent instanceof Supplier<?> link ? (String) link.get() : null;
  }

  private static synchronized void deliver(
      @Nullable File jar, String argument, boolean attached, Instrumentation instrumentation) {
    Thread thread = Thread.currentThread();
    ClassLoader applicationLoader = thread.getContextClassLoader();
    try {
      BiPredicate<String, Boolean> receiver =
          agent != null ? agent : newAgent(jar != null ? jar : ownJar(), instrumentation);
      // Libraries look for their plug-ins here, and must not find the application's.
      thread.setContextClassLoader(receiver.getClass().getClassLoader());
      agent = receiver.test(argument, attached) ? receiver : null;
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
      System.err.println("[fusebox] WARNING: The agent failed, and the application runs on: " + e);
    } finally {
      thread.setContextClassLoader(applicationLoader);
    }
  }

  @SuppressWarnings("unchecked") // Only JDK types cross the boundary between the loaders.
  private static BiPredicate<String, Boolean> newAgent(File jar, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    return (BiPredicate<String, Boolean>)
        new PrivateLoader(jar)
            .loadClass(AGENT)
            .getConstructor(Instrumentation.class)
            .newInstance(instrumentation);
  }

  private static File ownJar() throws IOException {
    try {
      return new File(Launcher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException("Cannot tell where fusebox.jar is", e);
    }
  }
}
