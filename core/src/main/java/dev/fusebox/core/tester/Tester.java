package dev.fusebox.core.tester;

import dev.fusebox.control.Lease;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.tester.trace.Trace;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests that carry one header with one value, and the state that only they use. */
public final class Tester {
  /** Something that a tester has in place of what other requests share. */
  public interface State {
    /** Whether giving it up now would hide nothing from the tester, such as an open breaker. */
    boolean hasRecovered(long now);

    /** Forgets what has expired. It is called about once a second. */
    void sweep(long now);

    /** Returns to the starting state. */
    void reset(long now);

    /** The tester is gone. */
    void close();
  }

  private static final int MAX_EVENTS = 200;

  private final TesterHeader header;
  private final EventLog events;
  private final Map<Meter, Meter> meters = new ConcurrentHashMap<>();
  private final Map<Class<?>, State> states = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** Where the calls of requests that arrive from now on are recorded. */
  volatile @Nullable Trace trace;

  // These three are guarded by the lock of Testers.
  int holds;
  @Nullable Lease lease;
  long lastHoldEndedAt;

  Tester(TesterHeader header) {
    this.header = header;
    // The header's value stays out of the application's log, since it may be a credential.
    this.events = new EventLog(MAX_EVENTS, "for a tester with " + header.name() + ", ");
  }

  public TesterHeader header() {
    return header;
  }

  /** What has happened to this tester's own guards. */
  public EventLog events() {
    return events;
  }

  /** Counts this tester's share of a meter's calls, and passes each count on to that meter. */
  public Meter meter(Meter everybodys) {
    return meters.computeIfAbsent(everybodys, all -> new Meter(all));
  }

  /** As {@link #meter}, or null if the tester has made no such call. */
  public @Nullable Meter findMeter(Meter everybodys) {
    return meters.get(everybodys);
  }

  /** Whether any of a meter's calls were this tester's. */
  public boolean hasUsed(Meter everybodys) {
    Meter own = meters.get(everybodys);
    return own != null && own.isUsed();
  }

  /** This tester's state of a class, which is made when it is first needed. */
  public <S extends State> S state(Class<S> type, Supplier<S> first) {
    return type.cast(states.computeIfAbsent(type, unused -> first.get()));
  }

  /**
   * Whether no fault, switch or lease keeps the tester, which lasts only until its guards are well.
   */
  boolean isRecovering() {
    return holds == 0 && lease == null;
  }

  boolean hasRecovered(long now) {
    return states.values().stream().allMatch(state -> state.hasRecovered(now));
  }

  Iterable<State> states() {
    return states.values();
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    states.values().forEach(State::close);
  }
}
