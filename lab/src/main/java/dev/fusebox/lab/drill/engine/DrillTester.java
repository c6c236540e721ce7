package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.lab.load.LoadRequest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The drill as a tester. Each of its requests carries a header with a value of its own. While the
 * agents keep that tester, they give those requests their own guards and count their calls apart.
 */
final class DrillTester {
  private static final String HEADER = "Fusebox-Drill";

  private final TesterHeader header = new TesterHeader(HEADER, Fault.newId());
  private final Agents agents;
  private boolean kept;

  DrillTester(Agents agents) {
    this.agents = agents;
  }

  boolean isKept() {
    return kept;
  }

  /** Has every agent keep the tester, or none if one of them is too old for that. */
  void begin() {
    kept = true;
    if (send(Leases.LEASE)) {
      agents.countApart(header);
    } else {
      end();
    }
  }

  void renew() {
    if (kept) {
      send(Leases.LEASE);
    }
  }

  void end() {
    if (kept) {
      kept = false;
      agents.countApart(null);
      send(Instance.ENDING_LEASE);
    }
  }

  /** Says whether every agent took the lease. */
  private boolean send(Duration lease) {
    return !agents.ask(agent -> keep(agent, lease)).containsValue(false);
  }

  private boolean keep(Instance agent, Duration lease) {
    try {
      agent.keepTester(new TesterLease(header, lease));
      return true;
    } catch (NotFoundException noSuchRoute) {
      return false;
    }
  }

  /** The request with the tester's header. */
  LoadRequest mark(LoadRequest request) {
    Map<String, String> headers = new LinkedHashMap<>(request.headers());
    headers.put(HEADER, header.value());
    return new LoadRequest(
        request.name(),
        request.method(),
        request.urls(),
        headers,
        request.body(),
        request.weight());
  }

  /** A fault that hits only the drill's requests, if it can be held to them. Else as it was. */
  Condition hold(Condition condition) {
    if (!kept || !(condition instanceof Condition.Injected injected)) {
      return condition;
    }
    FaultSpec fault = injected.spec();
    return fault.whenHeader() != null || fault.kind().excludes().contains("whenHeader")
        ? condition
        : new Condition.Injected(
            fault.toBuilder().whenHeader(HEADER + "=" + header.value()).build());
  }
}
