package dev.fusebox.control.fleet;

import dev.fusebox.control.Instance;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.Status;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One agent of a fleet, and what is remembered of it between answers. */
final class Member {
  private final String id;
  private final AtomicBoolean probing = new AtomicBoolean();
  private final ChangeQueue queue = new ChangeQueue();
  private final Liveness liveness = new Liveness();
  private volatile Instance instance;
  private volatile @Nullable String error;
  private volatile @Nullable ActualState actual;
  private @Nullable Status status;
  private int restarts;
  private long earlierStopAlls;

  Member(String id, Instance instance) {
    this.id = id;
    this.instance = instance;
  }

  String id() {
    return id;
  }

  Instance instance() {
    return instance;
  }

  /** Null until it has been read. */
  @Nullable ActualState actual() {
    return actual;
  }

  void actual(ActualState actual) {
    this.actual = actual;
  }

  /** Its live changes as they were last read, without those that a restart has ended since. */
  List<LiveChange> liveChanges() {
    ActualState known = actual;
    return known == null || known.run() != restarts() ? List.of() : known.heldBy(id);
  }

  synchronized int restarts() {
    return restarts;
  }

  Liveness liveness() {
    return liveness;
  }

  ChangeQueue queue() {
    return queue;
  }

  /** A restarted agent is at the same address with another token. */
  void reachBy(Instance instance) {
    this.instance = instance;
  }

  /** Why it is taken to be down, or null if it is up. */
  @Nullable String error() {
    return error;
  }

  void answered() {
    error = null;
    liveness.heard();
  }

  void failed(String error) {
    this.error = error;
  }

  /** True for one caller until {@link #endProbe}, so that a frozen agent holds one thread. */
  boolean beginProbe() {
    return probing.compareAndSet(false, true);
  }

  void endProbe() {
    probing.set(false);
  }

  /** Takes a fresh status, and says whether the agent has started again since the last. */
  synchronized boolean update(Status fresh) {
    liveness.heard();
    Status last = status;
    status = fresh;
    if (last == null || (last.startedAt() == fresh.startedAt() && last.pid() == fresh.pid())) {
      return false;
    }
    restarts++;
    earlierStopAlls += last.stopAlls();
    return true;
  }

  /** Never falls, whether it restarts or stops answering. */
  synchronized long stopAlls() {
    return earlierStopAlls + (status == null ? 0 : status.stopAlls());
  }

  synchronized Status.Member view(List<String> differences) {
    String problem = error == null && status == null ? "has not answered yet" : error;
    return new Status.Member(id, status, problem, restarts, differences);
  }
}
