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

/** The answers of a fleet's members to one request. */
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
   * Throws if the members that answered all refused, since then the request itself is wrong.
   *
   * @param absenceIsFine whether a member may lack the thing concerned. It is then not found only
   *     if all say so, since a silent member may be the one that has it
   */
  void requireSound(boolean absenceIsFine) {
    if (each.isEmpty()) {
      throw new UnreachableException("the fleet has no instances");
    }
    RuntimeException refusal = refusal().orElse(null);
    if (refusal == null || each.stream().anyMatch(answer -> answer.failure() == null)) {
      return;
    }
    boolean anySilent =
        each.stream().anyMatch(answer -> answer.failure() instanceof UnreachableException);
    if (!(absenceIsFine && anySilent && refusal instanceof NotFoundException)) {
      throw refusal;
    }
  }

  /** Throws unless every member took the change. */
  void requireAll(String description, boolean absenceIsFine) {
    List<Delivery> deliveries = deliveries(absenceIsFine);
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

  private List<Delivery> deliveries(boolean absenceIsFine) {
    return each.stream().map(answer -> answer.delivery(absenceIsFine)).toList();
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
