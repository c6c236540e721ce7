package dev.fusebox.control.fleet;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Delivery;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.UnreachableException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Asks members in parallel, and decides how long to wait for them.
 *
 * <p>A member that is slow to answer is pinged. If the ping goes unanswered too, the member is
 * frozen or cut off, and is taken to be down at once. Otherwise it is only busy, and is given
 * seconds. Nobody waits for a member that is down; it is asked in the background, one request at a
 * time, until it answers.
 *
 * <p>A patient fan-out serves a command or a drill, which has no later chance to reach a member. So
 * once it has heard from a member, it also waits out that member's pauses.
 */
final class FanOut implements AutoCloseable {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** Most answers come sooner than this, and need no ping. */
  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** How long a change waits for a member that is down but not silent. */
  private static final long DOWN_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  /** How far a busy member may lag the latest answer before a page goes on without it. */
  private static final long READ_GRACE_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** The same for a change, which may have to weave classes, and for a patient fan-out. */
  private static final long LONG_GRACE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final String LATE = "did not answer in time";

  private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("fleet"));
  private final boolean patient;

  FanOut(boolean patient) {
    this.patient = patient;
  }

  /** A member's answer: a value, or else a failure. */
  record Answer<T>(Member member, @Nullable T value, @Nullable RuntimeException failure) {
    Delivery delivery(boolean absenceIsFine) {
      return failure == null || (absenceIsFine && failure instanceof NotFoundException)
          ? new Delivery(member.id(), null)
          : new Delivery(member.id(), String.valueOf(failure.getMessage()));
    }
  }

  /** The answers to a read, in the members' order. */
  <T> List<Answer<T>> read(List<Member> members, Function<Member, T> request) {
    List<Member> up = members.stream().filter(member -> member.error() == null).toList();
    // With nobody up there is nobody to slow down, and a retry should see a recovery at once.
    List<Member> asked = up.isEmpty() && patient ? members : up;
    members.stream().filter(member -> !asked.contains(member)).forEach(this::probe);
    BlockingQueue<Answer<T>> arrivals = new LinkedBlockingQueue<>();
    asked.forEach(member -> threads.execute(() -> arrivals.add(ask(member, request))));
    return collect(members, asked, arrivals, patient ? LONG_GRACE_NANOS : READ_GRACE_NANOS);
  }

  /**
   * The answers to a change, which is queued even for members that are down: they may be back. It
   * stays in the queue of a member that does not answer in time.
   */
  <T> List<Answer<T>> change(
      List<Member> members, @Nullable Change change, Function<Member, T> request) {
    BlockingQueue<Answer<T>> arrivals = new LinkedBlockingQueue<>();
    // The lock gives changes that are made at the same time one order on all members.
    synchronized (this) {
      for (Member member : members) {
        member.queue().add(change, () -> arrivals.add(ask(member, request)), threads);
      }
    }
    return collect(members, members, arrivals, LONG_GRACE_NANOS);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void probe(Member member) {
    if (member.beginProbe()) {
      threads.execute(
          () -> {
            try {
              member.instance().status();
              // An agent of another version may give its status, but figures that cannot be read.
              // If it were taken to be up, the fleet's totals would lack it with no sign of that.
              member.instance().histograms("*");
              member.answered();
            } catch (RuntimeException e) {
              member.failed(String.valueOf(e.getMessage()));
            } finally {
              member.endProbe();
            }
          });
    }
  }

  private <T> List<Answer<T>> collect(
      List<Member> members,
      List<Member> asked,
      BlockingQueue<Answer<T>> arrivals,
      long graceNanos) {
    Set<Member> pending = new HashSet<>(asked);
    Map<Member, Answer<T>> answers = new HashMap<>();
    long began = System.nanoTime();
    long latest = began;
    boolean anyValue = false;
    while (!pending.isEmpty()) {
      Answer<T> answer = next(arrivals, POLL_NANOS);
      long now = System.nanoTime();
      if (answer != null) {
        anyValue |= !(answer.failure() instanceof UnreachableException);
        pending.remove(answer.member());
        answers.put(answer.member(), answer);
        latest = now;
      } else if (now - began >= QUICK_NANOS) {
        pending.forEach(member -> member.liveness().ping(member.instance(), threads));
        long lag = anyValue ? now - latest : 0;
        // The time that the others took counts, since all are slow when this machine is busy.
        long grace = Math.max(graceNanos, 2 * (latest - began));
        if ((anyValue || !patient)
            && pending.stream().noneMatch(member -> isWorthWaitingFor(member, lag, grace))) {
          break;
        }
      }
    }
    pending.stream()
        .filter(member -> member.error() == null)
        .forEach(member -> member.failed(LATE));
    return members.stream()
        .map(
            member ->
                answers.getOrDefault(
                    member,
                    new Answer<>(
                        member,
                        null,
                        new UnreachableException(
                            Objects.requireNonNullElse(member.error(), LATE)))))
        .toList();
  }

  private boolean isWorthWaitingFor(Member member, long lagNanos, long graceNanos) {
    Liveness liveness = member.liveness();
    boolean frozen = liveness.isSilent() && !(patient && liveness.wasEverHeard());
    return !frozen && lagNanos < (member.error() == null ? graceNanos : DOWN_GRACE_NANOS);
  }

  private static <T> @Nullable Answer<T> next(BlockingQueue<Answer<T>> arrivals, long waitNanos) {
    try {
      return arrivals.poll(waitNanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("interrupted while waiting for the fleet", e);
    }
  }

  private static <T> Answer<T> ask(Member member, Function<Member, T> request) {
    try {
      T value = request.apply(member);
      member.answered();
      return new Answer<>(member, value, null);
    } catch (UnreachableException e) {
      member.failed(String.valueOf(e.getMessage()));
      return new Answer<>(member, null, e);
    } catch (RuntimeException e) {
      return new Answer<>(member, null, e);
    } catch (Error e) {
      // The caller is waiting for an answer from this thread, whatever happens to it.
      return new Answer<>(member, null, new UnreachableException(e.toString(), e));
    }
  }
}
