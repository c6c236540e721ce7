package dev.fusebox.junit;

import dev.fusebox.control.remote.RemoteInstance;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Finds the agent that the configuration names, or else the one in this JVM. */
final class AgentFinder {
  private static final String NO_AGENT =
      """
      This JVM has no Fusebox agent. Add this line to the build.
        Maven, in Surefire's or Failsafe's <configuration>:
          <argLine>-javaagent:/path/to/fusebox.jar=port=0</argLine>
        Gradle, in tasks.test:
          jvmArgs("-javaagent:/path/to/fusebox.jar=port=0")
      To test a service that runs elsewhere, set -Dfusebox.agent=URL and FUSEBOX_TOKEN.\
      """;

  private AgentFinder() {}

  static RemoteInstance find(ExtensionContext context) {
    String link =
        context
            .getConfigurationParameter("fusebox.agent")
            .filter(url -> !url.isBlank())
            .or(() -> Optional.ofNullable(System.getenv("FUSEBOX_AGENT")))
            .filter(url -> !url.isBlank())
            .or(AgentFinder::ownLink)
            .orElseThrow(() -> new ExtensionConfigurationException(NO_AGENT));
    if (link.isEmpty()) {
      throw new ExtensionConfigurationException(
          "The Fusebox agent in this JVM is not listening. Give it the option port=0.");
    }
    return RemoteInstance.at(link, System.getenv("FUSEBOX_TOKEN"));
  }

  private static Optional<String> ownLink() {
    try {
      Class<?> entry = ClassLoader.getSystemClassLoader().loadClass("dev.fusebox.agent.boot.Entry");
      return Optional.ofNullable((String) entry.getMethod("dashboardLink").invoke(null));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new ExtensionConfigurationException("Cannot ask the agent where it listens", e);
    }
  }
}
