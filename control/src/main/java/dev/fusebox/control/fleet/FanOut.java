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
 * <p>Nobody waits for a member that is down; it is asked in the background, one request at a time,
 * until it answers. A member is taken to be down when it lags the latest answer by more than a
 * grace time, which is long for a patient fan-out, and grows for a member that is slow but does
 * answer.
 */
final class FanOut implements AutoCloseable {
  private static final long READ_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** How long a change waits for a member that is down, which may have come back. */
  private static final long DOWN_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  /** A change may have to weave classes first. */
  private static final long CHANGE_GRACE_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** An agent starts its server when it is first asked. */
  private static final long PATIENT_GRACE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** An answer that took longer came from a pause, not from a slow link. */
  private static final long SLOWEST_HABIT_NANOS = TimeUnit.SECONDS.toNanos(3);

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
    return collect(members, asked, arrivals, READ_GRACE_NANOS);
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
    return collect(members, members, arrivals, CHANGE_GRACE_NANOS);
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
    boolean anyValue = false;
    while (!pending.isEmpty()) {
      Answer<T> answer =
          next(
              arrivals,
              anyValue ? waitFor(pending, graceNanos, System.nanoTime() - began) : Long.MAX_VALUE);
      if (answer == null) {
        break;
      }
      anyValue |= !(answer.failure() instanceof UnreachableException);
      pending.remove(answer.member());
      answers.put(answer.member(), answer);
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

  private long waitFor(Set<Member> pending, long graceNanos, long elapsedNanos) {
    if (pending.stream().allMatch(member -> member.error() != null)) {
      return DOWN_GRACE_NANOS;
    }
    // The time taken so far counts, since all are slow together when this machine is busy.
    long usual = pending.stream().mapToLong(Member::usualNanos).reduce(elapsedNanos, Math::max);
    return Math.max(patient ? PATIENT_GRACE_NANOS : graceNanos, 2 * usual);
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
      long began = System.nanoTime();
      T value = request.apply(member);
      long took = System.nanoTime() - began;
      if (took < SLOWEST_HABIT_NANOS) {
        member.took(took);
      }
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
