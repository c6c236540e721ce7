package dev.fusebox.core.kind;

import dev.fusebox.core.invoke.MemberRefs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a guard's check may ask about the method that it is on. The answers come from class files,
 * so no class is loaded. Linking throws {@link IllegalArgumentException} with the cause and the
 * fix.
 */
public interface GuardedMethod {
  MemberRefs.Returns returns();

  boolean isVoid();

  /** The class of its result, as {@link dev.fusebox.core.invoke.Literal#parse} takes it. */
  String resultType();

  boolean isSynchronized();

  /** Whether a parameter is marked {@code @Key}. */
  boolean hasKey();

  /** The binary names of its parameters' classes. An array stands for its elements' class. */
  List<String> parameterTypes();

  /** A class and all that it extends or implements, by their binary names. */
  List<String> withSupertypes(String className);

  /** Lists a way in which a guard will not do all that it says, though the method is usable. */
  void warn(String problem);

  /** The annotation that puts the method in a transaction that may write, if there is one. */
  @Nullable String writingTransaction();

  /** The annotation that has the method's result cached, if there is one. */
  @Nullable String resultCache();

  /** Refuses a guard that lets a transaction go on after a part of it has failed. */
  default void requireNoWritingTransaction() {
    String transaction = writingTransaction();
    if (transaction != null) {
      throw new IllegalArgumentException(
          "would run inside the transaction of "
              + transaction
              + ", so half of its writes could commit; move it to a caller outside the"
              + " transaction, or make the transaction read-only");
    }
  }

  /** Finds the overloads of {@code answer name(resultOrException)}, for an attribute. */
  void linkJudge(Attribute<String> attribute, String name, Class<?> answer);

  /**
   * Finds the overloads that can stand in for the method.
   *
   * @param in the class that has them as static methods; empty for the method's own
   * @param declaredIn as {@link Attributes#declaredIn}
   */
  void linkFallback(String name, String in, @Nullable String declaredIn);
}
