package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.key.Keys;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One method's last good results. When it is full, the question that was first asked longest ago
 * makes room; a busy one is back with its next success.
 */
final class LastGood {
  static final int CAPACITY = 1_000;

  private final Map<Question, AtomicReference<Result>> results = new ConcurrentHashMap<>();
  private final Queue<Question> order = new ConcurrentLinkedQueue<>();

  record Result(@Nullable Object value, long time) {}

  /**
   * The object that was called, its arguments and its keys. The keys are there because an argument
   * that is compared by identity may be reused for another user.
   */
  static final class Question {
    private final @Nullable Object receiver;
    private final Object[] parts;
    private final int hash;

    Question(Invocation invocation) {
      @Nullable Object[] keys = invocation.keys();
      receiver = invocation.self;
      int arguments = invocation.args.length;
      parts = new Object[arguments + (keys == null || keys == invocation.args ? 0 : keys.length)];
      for (int i = 0; i < parts.length; i++) {
        parts[i] =
            Keys.of(keys == null || i < arguments ? invocation.args[i] : keys[i - arguments]);
      }
      hash = 31 * System.identityHashCode(receiver) + Arrays.hashCode(parts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Question question
          && hash == question.hash
          && receiver == question.receiver
          && Arrays.equals(parts, question.parts);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  void put(Question question, @Nullable Object value, long now) {
    Result result = new Result(value, now);
    AtomicReference<Result> known = results.get(question);
    if (known != null) {
      known.lazySet(result);
    } else if (results.putIfAbsent(question, new AtomicReference<>(result)) == null) {
      order.add(question);
      Question oldest;
      while (results.size() > CAPACITY && (oldest = order.poll()) != null) {
        results.remove(oldest);
      }
    }
  }

  @Nullable Result get(Question question, long maxAgeNanos, long now) {
    AtomicReference<Result> known = results.get(question);
    Result result = known == null ? null : known.get();
    return result != null && now - result.time <= maxAgeNanos ? result : null;
  }

  /** Forgets results that are too old to serve. */
  void sweep(long maxAgeNanos, long now) {
    for (var questions = order.iterator(); questions.hasNext(); ) {
      Question question = questions.next();
      if (get(question, maxAgeNanos, now) == null) {
        questions.remove();
        results.remove(question);
      }
    }
  }

  void clear() {
    order.clear();
    results.clear();
  }
}
