package dev.fusebox.core.kind;

import dev.fusebox.core.invoke.ExceptionFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The effective attributes of one guard of one method: its annotation's, or a setting's. */
public interface Attributes {
  /**
   * The value in its one written form.
   *
   * @throws IllegalArgumentException if it is missing or malformed
   */
  String text(Attribute<?> attribute);

  /** Its name within the method, such as {@code rateLimited.2}. */
  String id();

  /** What identifies the state that it shares with other methods; null if it has no name. */
  @Nullable String sharedName();

  /** The type that its annotation is in, as an internal name; null if it has no annotation. */
  @Nullable String declaredIn();

  /** The patterns of the rules that add it or shape its state, in alphabetical order. */
  List<String> patterns();

  default <T> T get(Attribute<T> attribute) {
    return attribute.type().read(text(attribute));
  }

  /** Whether its {@code per} names a key. */
  default boolean isKeyed() {
    return !get(Attribute.PER).isEmpty();
  }

  /** Its {@code on} and {@code ignore}. */
  default ExceptionFilter filter() {
    return new ExceptionFilter(get(Attribute.ON), get(Attribute.IGNORE));
  }
}
