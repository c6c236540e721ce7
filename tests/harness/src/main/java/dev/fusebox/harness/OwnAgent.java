package dev.fusebox.harness;

import static org.awaitility.Awaitility.await;

import dev.fusebox.control.Instance;
import dev.fusebox.control.remote.InstanceFile;
import java.nio.file.Path;
import java.util.Optional;

/** The agent that the test's own JVM runs under, whose home is the property {@code agent.home}. */
public final class OwnAgent {
  private OwnAgent() {}

  /** Waits until it listens. */
  public static Instance connect() {
    Path home = Path.of(System.getProperty("agent.home"));
    long pid = ProcessHandle.current().pid();
    return await()
        .pollInSameThread()
        .atMost(Child.PATIENCE)
        .until(() -> InstanceFile.find(home, pid), Optional::isPresent)
        .orElseThrow()
        .instance();
  }
}
