package dev.fusebox.core.guard.fallback;

import java.lang.invoke.MethodHandles.Lookup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One method's last good results. A result is copied when it is returned, and copied again each
 * time that it is served, so no caller ever sees what another did to theirs.
 */
public final class LastGood {
  private final HeapBudget budget = HeapBudget.OF_THIS_JVM;
  private final ResultStore store = budget.newStore();
  private final ObjectLayouts layouts;
  private final Consumer<String> problems;

  /** The testers' results, which the woven class keeps alive through these. */
  private final Set<LastGood> copies = ConcurrentHashMap.newKeySet();

  /** A result that is served, which may be null. */
  public record Result(@Nullable Object value) {}

  /**
   * Starts with no results.
   *
   * @param guarded the access of the method's class
   * @param problems is told why a result was not kept
   */
  public LastGood(Lookup guarded, Consumer<String> problems) {
    this(new ObjectLayouts(guarded), problems);
  }

  private LastGood(ObjectLayouts layouts, Consumer<String> problems) {
    this.layouts = layouts;
    this.problems = problems;
  }

  /** Results that start as these are now, and then go their own way. Drop them when done. */
  LastGood copy() {
    LastGood copy = new LastGood(layouts, problems);
    store.snapshot().forEach((key, entry) -> budget.grew(copy.store.put(key, entry)));
    copies.add(copy);
    return copy;
  }

  void drop(LastGood copy) {
    copies.remove(copy);
  }

  /**
   * Notes the arguments of a call, before its body can change them.
   *
   * @param keys the values of its {@code @Key} accessors, if it has any
   */
  public Call begin(
      @Nullable Object receiver, @Nullable Object[] args, @Nullable Object @Nullable [] keys) {
    List<@Nullable Object> values = new ArrayList<>(Arrays.asList(args));
    if (keys != null && keys != args) {
      values.addAll(Arrays.asList(keys));
    }
    return new Call(receiver, values);
  }

  /** Forgets results that are too old to serve. */
  public void sweep(long maxAgeNanos, long now) {
    if (store.sweep(maxAgeNanos, now)) {
      layouts.clear();
    }
  }

  public void clear() {
    store.clear();
    layouts.clear();
  }

  /** Reports why something could not be copied. An exception's message may hold users' data. */
  private void notKept(String what, Throwable cause) {
    String reason =
        cause instanceof Uncopyable
            ? cause.getMessage()
            : "could not be copied, for a " + cause.getClass().getName();
    problems.accept(
        "lastGood keeps nothing when "
            + what
            + " "
            + reason
            + "; it needs plain data of moderate size, such as records and lists");
  }

  /**
   * One call of the method. None of this ever throws, since keeping a result must not fail a call.
   */
  public final class Call {
    private final @Nullable Object receiver;
    private final List<@Nullable Object> values;

    /** Null if the arguments cannot be copied. */
    private final @Nullable CallKey key;

    private volatile @Nullable DependencyWatch watch;

    private Call(@Nullable Object receiver, List<@Nullable Object> values) {
      this.receiver = receiver;
      this.values = values;
      this.key = keyNow(budget.allowance());
    }

    private @Nullable CallKey keyNow(GraphSizeLimit allowance) {
      try {
        return CallKey.of(receiver, values, layouts, allowance);
      } catch (Exception | LinkageError | VirtualMachineError e) {
        notKept("an argument", e);
        return null;
      }
    }

    /** Watches the dependency calls of the attempt that this thread is about to run. Close it. */
    public DependencyWatch watchAttempt() {
      DependencyWatch opened = new DependencyWatch();
      opened.open();
      watch = opened;
      return opened;
    }

    /** Keeps a copy of the call's result. If that is impossible, an older result is forgotten. */
    public void succeeded(@Nullable Object result, long now) {
      if (key == null) {
        return;
      }
      try {
        GraphSizeLimit allowance = budget.allowance();
        // A body that fills or drains an argument has done more than its result can stand for.
        if (!key.equals(keyNow(allowance))) {
          notKept("an argument", new Uncopyable("changes while the method runs"));
          forget();
          return;
        }
        Object copy = DeepCopy.of(result, layouts, allowance);
        long bytes = allowance.spent() + 4 * ImmutableValues.OBJECT_BYTES;
        budget.grew(store.put(key, new ResultStore.Entry(copy, bytes, now)));
      } catch (Exception | LinkageError | VirtualMachineError e) {
        notKept("the result", e);
        forget();
      }
    }

    /** The call returned a result that counts as a failure, perhaps a response with a 403. */
    public void returnedFailure() {
      DependencyWatch last = watch;
      if (last != null && last.sawRefusal()) {
        forget();
      }
    }

    /**
     * Whether the call failed because a dependency could not answer.
     *
     * @param injected whether the exception was injected into the method itself
     */
    public boolean failedInOutage(Throwable failure, boolean injected) {
      DependencyWatch last = watch;
      return (injected || Outages.isOutage(failure) || (last != null && last.sawOutage()))
          && !Outages.isDenial(failure);
    }

    /** Forgets the result for these arguments, so that no later outage brings it back. */
    public void forget() {
      if (key != null) {
        store.remove(key);
      }
    }

    /** A fresh copy of the result for these arguments, or null if there is none young enough. */
    public @Nullable Result serve(long maxAgeNanos, long now) {
      ResultStore.Entry entry = key == null ? null : store.get(key);
      if (entry == null || now - entry.time() > maxAgeNanos) {
        return null;
      }
      try {
        return new Result(DeepCopy.of(entry.result(), layouts, new GraphSizeLimit(Long.MAX_VALUE)));
      } catch (Exception | LinkageError | VirtualMachineError e) {
        notKept("the result", e);
        return null;
      }
    }
  }
}
