package dev.fusebox.dashboard.why;

import dev.fusebox.control.Fault;
import dev.fusebox.control.Outcomes;
import dev.fusebox.dashboard.why.Insight.Severity;
import java.util.List;
import java.util.Set;

/** Explains why an injected fault is hitting no calls. */
final class FaultRules {
  /** A fault is given this long to meet a call before its silence is remarked on. */
  private static final long SETTLE_MILLIS = 3_000;

  private FaultRules() {}

  static void explain(InstanceSnapshot reading, List<Insight> insights) {
    for (Fault fault : reading.faults()) {
      Long first = fault.spec().first();
      Long nth = fault.spec().nth();
      String subject = "The fault on " + fault.spec().target();
      if (fault.hits() == 0 && fault.matched().isEmpty()) {
        insights.add(
            about(
                fault,
                "faultMatchesNothing",
                Severity.WARNING,
                subject + " has matched nothing: no target has such a name yet."));
      } else if (fault.hits() == 0 && reading.now() - fault.startedAt() >= SETTLE_MILLIS) {
        insights.add(
            about(
                fault,
                "faultHitsNothing",
                Severity.WARNING,
                subject + " has hit nothing, because " + reason(fault, reading) + "."));
      } else if (first != null && fault.hits() / Math.max(1, fault.instances().size()) >= first) {
        insights.add(
            about(
                fault,
                "faultSpent",
                Severity.INFO,
                subject
                    + " has hit its first "
                    + Words.count(first, "call")
                    + ", and will hit no more."));
      } else if (nth != null && fault.hits() >= Math.max(1, fault.instances().size())) {
        insights.add(
            about(
                fault,
                "faultSpent",
                Severity.INFO,
                subject + " has hit call number " + nth + ", and will hit no more."));
      }
    }
  }

  private static String reason(Fault fault, InstanceSnapshot reading) {
    Set<String> matched = Set.copyOf(fault.matched());
    Outcomes recent =
        reading.targets().stream()
            .filter(target -> matched.contains(target.name()))
            .map(target -> target.recent().outcomes())
            .reduce(Outcomes.NONE, Outcomes::plus);
    if (recent.total() == 0) {
      return "no call has come";
    }
    if (recent.total() == recent.refused()) {
      return "guards refuse every call before it reaches the fault";
    }
    return "no call since it began has met its conditions (" + fault.spec().effect() + ")";
  }

  private static Insight about(Fault fault, String kind, Severity severity, String sentence) {
    return new Insight(
        kind,
        severity,
        fault.matched().size() == 1 ? fault.matched().get(0) : null,
        fault.id(),
        sentence);
  }
}
