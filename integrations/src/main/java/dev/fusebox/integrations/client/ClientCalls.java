package dev.fusebox.integrations.client;

import dev.fusebox.control.TargetStats;
import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.fault.TraceFault;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.gate.Gates;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.request.RetryAfterWatch;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.core.tester.trace.Operation;
import dev.fusebox.core.tester.trace.Trace;
import dev.fusebox.core.time.Timer;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Begins calls to dependencies. Handlers ask for it in their constructors. */
public final class ClientCalls {
  private final Targets targets;
  private final Gates gates;
  private final HeldSlots heldSlots;
  private final Timer timer;
  private final HttpNames httpNames;
  private final ServiceNames services;

  public ClientCalls(Targets targets, Gates gates, Timer timer) {
    this.gates = gates;
    this.heldSlots = new HeldSlots(timer);
    this.targets = targets;
    this.timer = timer;
    this.httpNames = new HttpNames(targets);
    this.services = new ServiceNames(timer);
  }

  /** The target with this name, which must hold no credentials, query string or SQL value. */
  public Target target(String name) {
    return targets.client(name);
  }

  /**
   * Begins a call, on the caller's thread: draws its fault and notes who is calling.
   *
   * @param facts may be null unless {@link #needsFacts}
   */
  public ClientCall begin(Target target, @Nullable CallFacts facts) {
    String command = facts == null ? null : facts.command();
    return begin(target, facts, isTraced() ? Operation.named(Objects.toString(command, "")) : null);
  }

  /** As {@link #begin(Target, CallFacts)}, with the operation if the call {@link #isTraced}. */
  public ClientCall begin(Target target, @Nullable CallFacts facts, @Nullable Operation operation) {
    return start(target, target.hasFaults() ? target.inject(facts) : null, operation);
  }

  /** Whether a fault or a trace will look at the facts of this thread's next call. */
  public static boolean needsFacts(Target target) {
    return target.hasFaults() || isTraced();
  }

  /** Whether this thread works for a request whose calls are recorded one by one. */
  public static boolean isTraced() {
    return MarkedRequest.currentTrace() != null;
  }

  private ClientCall start(
      Target target, @Nullable Injection drawn, @Nullable Operation operation) {
    targets.noteCall(target);
    InboundRequest request = operation == null ? null : InboundRequest.current();
    MarkedRequest marked = MarkedRequest.of(request);
    Trace trace = marked == null ? null : marked.trace();
    if (operation == null || request == null || marked == null || trace == null) {
      return new ClientCall(target, drawn, timer, null);
    }
    CallRecord traced = trace.begin(target.name(), operation, request);
    Injection injection =
        traced != null && traced.isHit() ? TraceFault.inject(marked, target) : null;
    return new ClientCall(target, injection == null ? drawn : injection, timer, traced);
  }

  /**
   * Begins an HTTP request, unless it is part of another client's call or is Fusebox's own.
   *
   * @param port negative for the scheme's own
   * @param uri as sent: a path or a whole URL, with or without its query, and with no fragment
   */
  public @Nullable ClientCall beginHttp(
      String method,
      @Nullable String scheme,
      String host,
      int port,
      @Nullable String uri,
      @Nullable String userAgent) {
    if (isNoCall(userAgent)) {
      return null;
    }
    String sent = uri == null ? "" : uri;
    int actualPort = port(scheme, port);
    String address = services.isUsed() ? address(host, actualPort) : "";
    GuardedCall guarded = services.isUsed() ? GuardedCall.pending() : null;
    String chosen = services.take(address);
    // A retry is sent from another thread than the one for which the load balancer chose.
    String service = guarded == null ? chosen : guarded.service;
    Target target = httpTarget(service, host, actualPort, sent);
    Injection injection = null;
    if (target.hasFaults()) {
      List<String> aliases =
          service == null ? List.of() : List.of(TargetStats.nameAt(target.name(), address));
      injection = target.inject(aliases, CallFacts.http(method, PathTree.path(sent)));
    }
    ClientCall call = start(target, injection, isTraced() ? Operation.http(method) : null);
    call.origin = RetryAfterWatch.requestBegins();
    CallRecord traced = call.traced();
    if (traced != null) {
      traced.goesTo(address(host, actualPort));
    }
    Deadline deadline = Deadline.current();
    if (deadline != null) {
      call.describe(deadline, RequestEffects.http(target, method, sent));
    }
    return call;
  }

  private static boolean isNoCall(@Nullable String userAgent) {
    return "fusebox".equals(userAgent) || ClientCall.current() != null;
  }

  private Target httpTarget(@Nullable String service, String host, int port, String uri) {
    if (service == null) {
      return httpNames.target(host, port, uri);
    }
    Target target = httpNames.balanced(service, uri);
    target.calledAt(address(host, port));
    return target;
  }

  public boolean isGuarded(Target target) {
    return gates.of(target) != null;
  }

  /** Whether a dependency's guards would refuse any call now, as its open breaker does. */
  public boolean refusesAll(Target target) {
    Gate gate = gate(target);
    return gate != null && gate.refusesAll();
  }

  /** The guards for one step of {@link AdmittedWork}. Null when {@link #guard} would be. */
  public @Nullable GateCall admitted(Target target) {
    Gate gate = gate(target);
    return gate == null ? null : gate.beginAdmitted();
  }

  /** Lists a way in which a client cannot apply a dependency's guards, if that has any. */
  public void listProblem(Target target, String problem) {
    Gate gate = gates.of(target);
    if (gate != null) {
      gate.listProblem(problem);
    }
  }

  public HeldSlots heldSlots() {
    return heldSlots;
  }

  /** False if no route or dependency has guards. It costs one read. */
  public boolean hasGuards() {
    return !gates.isEmpty();
  }

  /**
   * Begins a call through a dependency's guards. Null if it has none, or if the call is a method's
   * clean-up after its deadline, which no guard may hold up.
   *
   * @param mayBlock whether the guards may make this thread wait
   */
  public @Nullable GuardedCall guard(Target target, boolean mayBlock) {
    return guard(target, "", null, mayBlock);
  }

  /**
   * As {@link #guard}, for a request as {@link #beginHttp} takes it. Null also if the request is an
   * attempt of a call that has been admitted.
   */
  public @Nullable GuardedCall guardHttp(
      String method,
      @Nullable String scheme,
      String host,
      int port,
      @Nullable String uri,
      @Nullable String userAgent,
      boolean mayBlock) {
    if (isNoCall(userAgent) || GuardedCall.pending() != null) {
      return null;
    }
    int actualPort = port(scheme, port);
    String service = services.isUsed() ? services.peek(address(host, actualPort)) : null;
    Target target = httpTarget(service, host, actualPort, uri == null ? "" : uri);
    return guard(target, method.toUpperCase(Locale.ROOT), service, mayBlock);
  }

  private @Nullable GuardedCall guard(
      Target target, String httpMethod, @Nullable String service, boolean mayBlock) {
    Gate gate = gate(target);
    return gate == null
        ? null
        : new GuardedCall(target, gate, httpMethod, service, mayBlock, timer);
  }

  private @Nullable Gate gate(Target target) {
    Gate gate = gates.of(target);
    Deadline deadline = gate == null ? null : Deadline.current();
    return deadline != null && deadline.expired() ? null : gate;
  }

  /** The port that a URL gives, or its scheme's own if that is negative. */
  public static int port(@Nullable String scheme, int port) {
    if (port >= 0) {
      return port;
    }
    return "https".equalsIgnoreCase(scheme) || "wss".equalsIgnoreCase(scheme) ? 443 : 80;
  }

  /** A host and port as targets spell them: in lower case, and an IPv6 address in brackets. */
  public static String address(String host, int port) {
    String name = host.toLowerCase(Locale.ROOT);
    return (name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name) + ":" + port;
  }

  public static String address(InetSocketAddress server) {
    return address(server.getHostString(), server.getPort());
  }

  /** Where a load balancer says which service an address stands for. */
  public ServiceNames services() {
    return services;
  }

  public Timer timer() {
    return timer;
  }
}
