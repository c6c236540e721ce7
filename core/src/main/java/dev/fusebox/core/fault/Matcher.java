package dev.fusebox.core.fault;

import dev.fusebox.control.FaultKind;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.tester.MarkedRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether a fault applies to a target, and to a particular call of that target. */
final class Matcher {
  private static final CallFacts NO_FACTS = new CallFacts(null, null, null, null);

  /** Makes a path a target's name, so that it is matched as targets are. */
  private static final String PATH_PREFIX = "http:host/";

  private final FaultSpec spec;
  private final TargetPattern targets;
  private final @Nullable TargetPattern path;
  private final @Nullable String headerName;
  private final @Nullable String headerValue;

  /** Refuses a fault that could never hit the kind of target that it names. */
  Matcher(FaultSpec spec) {
    this.spec = spec;
    targets = TargetPattern.parse(spec.target());
    path = spec.path() == null ? null : TargetPattern.parse(pathAsTarget(spec.path()));
    headerName = spec.headerName();
    headerValue = spec.headerValue();
    String pattern = targets.toString();
    TargetKind.refuseIfForeign(pattern, "a fault", "put it on the dependency that they guard");
    TargetKind kind = TargetKind.of(pattern);
    String misfit = kind != TargetKind.METHOD || pattern.contains("#") ? spec.misfit(kind) : null;
    if (misfit != null) {
      throw new IllegalArgumentException(misfit + ", and " + pattern + " is not one");
    }
  }

  private static String pathAsTarget(String path) {
    return PATH_PREFIX + (path.startsWith("/") ? path.substring(1) : path);
  }

  TargetPattern pattern() {
    return targets;
  }

  boolean covers(String signature, List<String> aliases) {
    TargetKind kind = TargetKind.of(signature);
    return targets.matches(signature, aliases)
        && !kind.has(TargetKind.Trait.FOREIGN)
        && spec.misfit(kind) == null;
  }

  boolean matches(@Nullable CallFacts given) {
    CallFacts facts = given == null ? NO_FACTS : given;
    if (spec.verb() == null && facts.isConnect()) {
      return spec.kind() instanceof FaultKind.Down;
    }
    return allows(spec.method(), facts.method())
        && allows(spec.verb(), facts.verb())
        && allows(spec.command(), facts.command())
        && (facts.kafka() == null || facts.kafka().takes(spec.kind()))
        && (path == null || (facts.path() != null && path.matches(pathAsTarget(facts.path()))))
        && matchesHeader();
  }

  private static boolean allows(@Nullable String wanted, @Nullable String actual) {
    return wanted == null || wanted.equalsIgnoreCase(actual);
  }

  private boolean matchesHeader() {
    if (headerName == null) {
      return true;
    }
    InboundRequest request = InboundRequest.current();
    String value =
        request == null || MarkedRequest.of(request) == null ? null : request.header(headerName);
    return value != null && value.strip().equals(headerValue);
  }
}
