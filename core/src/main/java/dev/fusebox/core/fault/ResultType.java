package dev.fusebox.core.fault;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The type of a method's result, as a fault that replaces the result needs to know it. */
public interface ResultType {
  /**
   * Reads {@code null}, {@code empty} or a literal as a result of this type. It may read class
   * files, so hold no lock.
   *
   * @throws IllegalArgumentException if the method cannot, or must not, return it
   */
  Supplier<@Nullable Object> parse(String literal);
}
