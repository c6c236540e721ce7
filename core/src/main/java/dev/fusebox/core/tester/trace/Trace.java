package dev.fusebox.core.tester.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.TraceReport;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.time.Clock;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The calls of the requests that a tester has sent since one {@link TraceOrder}. */
public final class Trace {
  static final int MAX_CALLS = 1_000;
  private static final int MAX_EXCEPTIONS = 10;
  private static final int MAX_HOSTS = 50;
  private static final int MAX_HOST_LENGTH = 300;
  private static final int MAX_CAUSES = 20;

  private final TraceOrder order;
  private final Clock clock;
  private final long originNanos;
  private final double originMillis;
  private final String salt = Long.toHexString(ThreadLocalRandom.current().nextLong());

  // These are guarded by this object's lock.
  private final List<CallRecord> calls = new ArrayList<>();
  private final List<TraceReport.Thrown> exceptions = new ArrayList<>();
  private final Set<String> hosts = new LinkedHashSet<>();
  private final IdentityHashMap<Object, Long> transactions = new IdentityHashMap<>();
  private final List<BuiltRequest> built = new ArrayList<>();
  private int requests;
  private long matches;
  private boolean truncated;

  public Trace(TraceOrder order, Clock clock) {
    this.order = order;
    this.clock = clock;
    Instant now = Instant.now();
    this.originNanos = clock.nanoTime();
    this.originMillis = now.getEpochSecond() * 1e3 + now.getNano() / 1e6;
  }

  public TraceOrder order() {
    return order;
  }

  public synchronized void requestArrived() {
    requests++;
  }

  /** Notes the {@code Host} header of anybody's request. */
  public synchronized void sawHost(String header) {
    if (hosts.size() < MAX_HOSTS && header.length() < MAX_HOST_LENGTH) {
      String host = header.strip().toLowerCase(Locale.ROOT);
      boolean hasPort = host.lastIndexOf(':') > host.lastIndexOf(']');
      hosts.addAll(hasPort ? List.of(host) : List.of(host + ":80", host + ":443"));
    }
  }

  /** Records the start of a call, on the caller's thread. Null once the trace is full. */
  public @Nullable CallRecord begin(String target, Operation operation, InboundRequest request) {
    long start = clock.nanoTime();
    String signature = operation.signature(target);
    CallRecord call;
    synchronized (this) {
      if (calls.size() == MAX_CALLS) {
        truncated = true;
        return null;
      }
      call =
          new CallRecord(
              this, target, operation, request, start, hits(signature), transaction(operation));
      calls.add(call);
    }
    CallingCode here = CallingCode.here();
    List<String> lines = linesThatBuilt(target, operation);
    call.calledFrom(lines == null ? here : new CallingCode(here.client(), lines));
    return call;
  }

  synchronized void addRepeat(CallRecord call) {
    if (calls.size() == MAX_CALLS) {
      truncated = true;
    } else {
      calls.add(call.repeat(clock.nanoTime()));
    }
  }

  /**
   * Notes the code that is building an HTTP request, as the caller of the call that will follow.
   */
  public void requestBuilt(String method, String path) {
    List<String> lines = CallingCode.here().lines();
    synchronized (this) {
      if (!lines.isEmpty() && built.size() < MAX_CALLS) {
        built.add(0, new BuiltRequest(method, path, lines));
      }
    }
  }

  private synchronized @Nullable List<String> linesThatBuilt(String target, Operation operation) {
    return built.stream()
        .filter(request -> request.matches(target, operation))
        .findFirst()
        .map(BuiltRequest::lines)
        .orElse(null);
  }

  private boolean hits(String signature) {
    TraceOrder.Breakage breakage = order.breakage();
    if (breakage == null || !breakage.signature().equals(signature)) {
      return false;
    }
    matches++;
    return matches >= breakage.nth() && matches - breakage.nth() < breakage.times();
  }

  /** The numbers are random, so that those of a fleet's members differ. */
  private long transaction(Operation operation) {
    Object connection = operation.transaction();
    if (connection == null) {
      return 0;
    }
    long number =
        transactions.computeIfAbsent(
            connection, unused -> ThreadLocalRandom.current().nextLong(1, 1L << 50));
    if (operation.verb().equals("COMMIT") || operation.verb().equals("ROLLBACK")) {
      transactionEnded(connection);
    }
    return number;
  }

  /** Says that the connection's next statement is part of another transaction. */
  public synchronized void transactionEnded(Object connection) {
    transactions.remove(connection);
  }

  /** Notes an exception that left one of the application's handlers. */
  public void threw(Throwable thrown) {
    Throwable root = thrown;
    for (int depth = 0; depth < MAX_CAUSES && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    List<String> types = new ArrayList<>();
    for (Class<?> type = root.getClass(); type != Object.class; type = type.getSuperclass()) {
      types.add(type.getName());
    }
    List<String> lines = CallingCode.of(root.getStackTrace()).lines();
    var noted = new TraceReport.Thrown(types, lines.isEmpty() ? null : lines.get(0));
    synchronized (this) {
      if (exceptions.size() < MAX_EXCEPTIONS && !exceptions.contains(noted)) {
        exceptions.add(noted);
      }
    }
  }

  public synchronized TraceReport report() {
    long now = clock.nanoTime();
    return new TraceReport(
        requests,
        calls.stream().map(call -> call.report(now)).toList(),
        truncated,
        List.copyOf(exceptions),
        List.copyOf(hosts));
  }

  double epochMillis(long nanos) {
    return originMillis + (nanos - originNanos) / 1e6;
  }

  /** The salt never leaves the JVM, so that nobody can try guesses against a digest. */
  String digest(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest((salt + text).getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
