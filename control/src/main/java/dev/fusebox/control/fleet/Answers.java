package dev.fusebox.control.fleet;

import dev.fusebox.control.Delivery;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.FanOut.Answer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the members answered to one request. */
record Answers<T>(List<Answer<T>> each) {
  /**
   * The values by member. If there is none, and there are members, throws the most telling failure.
   */
  Map<String, T> values() {
    Map<String, T> values = new LinkedHashMap<>();
    for (Answer<T> answer : each) {
      T value = answer.value();
      if (value != null) {
        values.put(answer.member().id(), value);
      }
    }
    if (values.isEmpty() && !each.isEmpty()) {
      throw refusal()
          .orElseGet(
              () -> new UnreachableException("no instance answered: " + misses(deliveries(false))));
    }
    return values;
  }

  /**
   * A report on each member.
   *
   * @param absenceIsFine whether a member that does not have the thing has nothing to miss
   */
  List<Delivery> deliveries(boolean absenceIsFine) {
    return each.stream()
        .map(
            answer -> {
              RuntimeException failure = answer.failure();
              boolean taken =
                  failure == null || (absenceIsFine && failure instanceof NotFoundException);
              return new Delivery(
                  answer.member().id(),
                  failure == null || taken ? null : String.valueOf(failure.getMessage()));
            })
        .toList();
  }

  /** Throws if every member that answered refused, since then the request itself is wrong. */
  void requireSound() {
    if (each.isEmpty()) {
      throw new UnreachableException("the fleet has no instances");
    }
    Optional<RuntimeException> refusal = refusal();
    if (refusal.isPresent() && each.stream().allMatch(answer -> answer.failure() != null)) {
      throw refusal.get();
    }
  }

  /** Throws unless every member took the change. */
  static void requireAll(String description, List<Delivery> deliveries) {
    long missed = deliveries.stream().filter(delivery -> !delivery.taken()).count();
    if (missed > 0) {
      throw new PartialChangeException(
          missed
              + " of "
              + deliveries.size()
              + " instances did not take "
              + description
              + ": "
              + misses(deliveries),
          deliveries);
    }
  }

  private Optional<RuntimeException> refusal() {
    return each.stream()
        .map(Answer::failure)
        .filter(failure -> failure != null && !(failure instanceof UnreachableException))
        .findFirst();
  }

  private static String misses(List<Delivery> deliveries) {
    return deliveries.stream()
        .filter(delivery -> !delivery.taken())
        .map(delivery -> delivery.instance() + " (" + delivery.error() + ")")
        .collect(Collectors.joining(", "));
  }
}
