package dev.fusebox.core.fault;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats.Kind;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.request.InboundRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which targets a fault applies to, and which of their calls. */
final class Matcher {
  private static final CallFacts NO_FACTS = new CallFacts(null, null, null, null);
  private static final int LAST_GRPC_CODE = 16;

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
    Kind kind = Kind.of(pattern);
    String misfit = kind != Kind.METHOD || pattern.contains("#") ? misfit(kind) : null;
    if (misfit != null) {
      throw new IllegalArgumentException(misfit + ", and " + pattern + " is not one");
    }
  }

  private static String pathAsTarget(String path) {
    return PATH_PREFIX + (path.startsWith("/") ? path.substring(1) : path);
  }

  private @Nullable String misfit(Kind kind) {
    Integer status = spec.status();
    if (status != null && status <= LAST_GRPC_CODE && kind != Kind.GRPC) {
      return "a status from 1 to 16 needs a grpc: target";
    }
    if (status != null && kind != Kind.HTTP && kind != Kind.GRPC) {
      return "status needs an http: or grpc: target";
    }
    if (spec.reset() && kind == Kind.METHOD) {
      return "reset needs a target with a connection";
    }
    if ((spec.method() != null || path != null) && kind != Kind.HTTP) {
      return "method and path need an http: target";
    }
    if (spec.verb() != null && kind != Kind.JDBC) {
      return "verb needs a jdbc: target";
    }
    return spec.command() != null && kind != Kind.REDIS ? "command needs a redis: target" : null;
  }

  TargetPattern pattern() {
    return targets;
  }

  boolean covers(String signature, List<String> aliases) {
    return targets.matches(signature, aliases) && misfit(Kind.of(signature)) == null;
  }

  boolean matches(@Nullable CallFacts given) {
    CallFacts facts = given == null ? NO_FACTS : given;
    return allows(spec.method(), facts.method())
        && allows(spec.verb(), facts.verb())
        && allows(spec.command(), facts.command())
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
    String value = request == null ? null : request.header(headerName);
    return value != null && value.strip().equals(headerValue);
  }
}
