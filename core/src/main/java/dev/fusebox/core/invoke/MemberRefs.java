package dev.fusebox.core.invoke;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes the members of the application that a method's guards use, such as its fallback methods
 * and the accessors of its keys. It holds only names, so it keeps no class loader alive.
 *
 * @param costParameter the index of the {@code @Cost} parameter, or -1
 * @param priorityParameter the index of the {@code Priority.Level} parameter, or -1
 * @param fallbacks the most specific exception type first
 * @param predicates the overloads of methods that are asked about a result or an exception
 * @param valueClass the result's class, if that is a value class and the method a suspend function
 * @param resultType as {@link Literal#parse} takes it; empty unless a guard has asked for it
 */
public record MemberRefs(
    Member body,
    Returns returns,
    List<Key> keys,
    int costParameter,
    int priorityParameter,
    List<FallbackMethod> fallbacks,
    List<Member> predicates,
    String resultType,
    @Nullable ValueClass valueClass) {
  /** The links of a method that has no settings. */
  public static final MemberRefs NONE = ofKeys(List.of());

  /** The links of a route or a dependency, whose only arguments are its keys. */
  public static MemberRefs ofKeys(List<Key> keys) {
    return new MemberRefs(
        new Member("", "", "()V", false),
        Returns.VALUE,
        keys,
        -1,
        -1,
        List.of(),
        List.of(),
        "",
        null);
  }

  /** How a method hands over its result. */
  public enum Returns {
    /** It returns when its work is done. */
    VALUE,
    /** It returns a {@code CompletionStage} for work that has begun. */
    STAGE,
    /** It is a Kotlin suspend function, which returns its result or resumes its caller with it. */
    SUSPEND,
    /** It returns a publisher of exactly one value. */
    ONE,
    /** It returns a publisher of at most one value. */
    SINGLE,
    /** It returns a publisher of any number of values. */
    STREAM
  }

  /** A method, or a field if the descriptor has no parentheses. The owner is a binary name. */
  public record Member(String owner, String name, String descriptor, boolean isStatic) {}

  /** A parameter that is a key, or whose accessor gives one. */
  public record Key(String name, int parameter, @Nullable Member accessor) {}

  /** One overload of a fallback. One that suspends takes a continuation after all else. */
  public record FallbackMethod(
      Member member, boolean takesArguments, boolean takesException, boolean suspends) {}

  /**
   * A Kotlin value class as the result of a suspend function. The function returns the bare value
   * if it does not suspend, and otherwise resumes its caller with the value in its box.
   *
   * @param box the static method that boxes a value
   * @param nullable whether null stands for no value, rather than for a value that holds null
   */
  public record ValueClass(Member box, boolean nullable) {}

  /** Whether the method's work finishes after it has returned. */
  public boolean isAsync() {
    return returns != Returns.VALUE;
  }

  /** Whether it returns a publisher, whose work begins with each subscription. */
  public boolean isLazy() {
    return isAsync() && returns != Returns.STAGE && returns != Returns.SUSPEND;
  }

  boolean hasAccessors() {
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i).accessor != null) {
        return true;
      }
    }
    return false;
  }

  /**
   * The position of a key among a call's keys, or -1 for the empty name. Unless some need
   * accessors, the arguments themselves serve as the keys.
   */
  public int keyIndex(String name) {
    for (int i = 0; i < keys.size() && !name.isEmpty(); i++) {
      if (keys.get(i).name.equals(name)) {
        return hasAccessors() ? i : keys.get(i).parameter;
      }
    }
    return -1;
  }
}
