package dev.fusebox.junit;

import static org.junit.jupiter.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import dev.fusebox.control.remote.AuditOrder;
import dev.fusebox.control.remote.AuditView;
import dev.fusebox.control.remote.RemoteInstance;
import dev.fusebox.control.text.TargetPattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An audit of some requests. Nothing is sent until {@link #findsNothing} or {@link #findings} is
 * called. The agent sends the requests, each many times, so their URLs are as it sees them.
 */
public final class AuditAssert {
  private static final long POLL_MILLIS = 200;

  private final RemoteInstance agent;
  private final List<AuditOrder.Request> requests = new ArrayList<>();
  private final Map<String, String> headers = new LinkedHashMap<>();
  private final List<Predicate<Finding>> accepted = new ArrayList<>();
  private @Nullable Duration patience;

  /**
   * One bug.
   *
   * @param id such as {@code no-timeout}
   * @param request its method and URL
   * @param dependency the target whose failure shows it
   * @param seen what was done, and what happened
   * @param lines the application's frames at the call, innermost first
   */
  public record Finding(
      String id, String request, String dependency, String seen, List<String> lines, String fix) {
    @Override
    public String toString() {
      return "%s: %s, on %s%n  %s%n%s  Fix: %s"
          .formatted(
              id,
              request,
              dependency,
              seen,
              lines.stream().map("  at %s%n"::formatted).collect(Collectors.joining()),
              fix);
    }
  }

  AuditAssert(RemoteInstance agent, String... urls) {
    this.agent = agent;
    for (String url : urls) {
      request("GET", url, null);
    }
  }

  /** Adds a request. A body that begins with a brace or a bracket is sent as JSON. */
  public AuditAssert request(String method, String url, @Nullable String body) {
    requests.add(new AuditOrder.Request(url, method, headers, body));
    return this;
  }

  /** Sends a header with every request. */
  public AuditAssert header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  /** Sets how long a hung call may hold a request; 10 seconds by default. */
  public AuditAssert patience(Duration patience) {
    this.patience = patience;
    return this;
  }

  /** Leaves out known findings: those with this id, on the dependencies that match a pattern. */
  public AuditAssert accepting(String id, String dependency) {
    TargetPattern pattern = TargetPattern.parse(dependency);
    accepted.add(finding -> finding.id().equals(id) && pattern.matches(finding.dependency()));
    return this;
  }

  /** Runs the audit, and fails the test with each finding that is not accepted. */
  public void findsNothing() {
    List<Finding> findings = findings();
    if (!findings.isEmpty()) {
      fail(
          findings.stream()
              .map(Finding::toString)
              .collect(Collectors.joining("\n\n", "The audit found:\n\n", "")));
    }
  }

  /**
   * Runs the audit, and returns the findings that are not accepted. It fails the test if any
   * request could not be audited.
   */
  public List<Finding> findings() {
    AuditView audit = run();
    if (audit.breakdown() != null) {
      fail(audit.breakdown());
    }
    for (JsonNode request : audit.result().path("requests")) {
      if (request.hasNonNull("problem")) {
        fail(
            request.path("name").asText()
                + " could not be audited. "
                + request.path("problem").asText());
      }
    }
    if (audit.cancelled() || audit.result().path("verdict").asText().equals("COULD_NOT_RUN")) {
      fail("The audit did not finish. " + audit.result().path("conclusion").asText());
    }
    return Stream.of(Json.read(audit.result().path("findings").toString(), Finding[].class))
        .filter(finding -> accepted.stream().noneMatch(known -> known.test(finding)))
        .toList();
  }

  private AuditView run() {
    AuditView audit = agent.startAudit(new AuditOrder(requests, patience));
    try {
      while (audit.running()) {
        Thread.sleep(POLL_MILLIS);
        audit = agent.audit(audit.id());
      }
      return audit;
    } catch (InterruptedException e) {
      // JUnit's own timeout interrupts the test, and the audit must not go on into the next one.
      agent.cancelAudit(audit.id());
      Thread.currentThread().interrupt();
      return fail("The audit was interrupted", e);
    }
  }
}
