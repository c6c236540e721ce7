package dev.fusebox.agent.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of the application that a method's guards use, by name, so that holding them keeps no
 * class loader alive.
 *
 * @param costParameter the index of the {@code @Cost} parameter, or -1
 * @param priorityParameter the index of the {@code Priority.Level} parameter, or -1
 * @param fallbacks the most specific exception type first
 * @param judges the overloads of a breaker's {@code failWhen}
 */
public record Links(
    Member body,
    Returns returns,
    List<Key> keys,
    int costParameter,
    int priorityParameter,
    List<FallbackMethod> fallbacks,
    List<Member> judges) {

  /** How a method hands over its result. */
  public enum Returns {
    VALUE,
    STAGE,
    MONO,
    FLUX
  }

  /** A method, or a field if the descriptor has no parentheses. The owner is a binary name. */
  public record Member(String owner, String name, String descriptor, boolean isStatic) {}

  /** A parameter that is a key, or whose accessor gives one. */
  public record Key(String name, int parameter, @Nullable Member accessor) {}

  /** One overload of a fallback. */
  public record FallbackMethod(Member member, boolean takesArguments, boolean takesException) {}

  boolean hasAccessors() {
    for (Key key : keys) {
      if (key.accessor != null) {
        return true;
      }
    }
    return false;
  }

  /**
   * The position of a key among a call's keys, or -1 for the empty name. Unless some need
   * accessors, the arguments themselves serve as the keys.
   */
  int keyIndex(String name) {
    for (int i = 0; i < keys.size() && !name.isEmpty(); i++) {
      if (keys.get(i).name.equals(name)) {
        return hasAccessors() ? i : keys.get(i).parameter;
      }
    }
    return -1;
  }
}
