package dev.fusebox.core.invoke;

import dev.fusebox.control.Outcome;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The references from one woven method's site to the application's classes and objects. The woven
 * class keeps it alive and the site refers to it weakly, so that the agent never keeps a class
 * loader.
 */
public final class Binding {

  /** What a guard keeps of the application's objects, if anything. The guard holds it weakly. */
  @SuppressWarnings("UnusedVariable") // It is here to be kept alive.
  private volatile @Nullable Object kept;

  private final Lookup caller;
  private final @Nullable MethodHandle[] rejections = new MethodHandle[Outcome.values().length];
  private volatile @Nullable MemberHandles handles;
  private @Nullable Quiet quiet;

  private record Quiet(String message, long retryAfterNanos, Throwable exception) {}

  Binding(Lookup caller) {
    this.caller = caller;
  }

  public @Nullable ClassLoader loader() {
    return caller.lookupClass().getClassLoader();
  }

  @SuppressWarnings("ReferenceEquality") // New settings bring new links.
  MemberHandles handles(MemberRefs links) {
    MemberHandles known = handles;
    if (known == null || known.links != links) {
      known = new MemberHandles(caller, links);
      handles = known;
    }
    return known;
  }

  /** Keeps an object alive for as long as the woven class lives, in place of the last one. */
  public void keep(Object value) {
    kept = value;
  }

  /**
   * A refusal for a fallback to answer. With no stack trace it is immutable, so a flood of refusals
   * shares one for as long as its time to retry stays the same.
   */
  public Throwable quietRejection(Outcome refusal, String message, long retryAfterNanos) {
    Quiet known = quiet;
    if (known == null
        || !known.message.equals(message)
        || retryAfterNanos != known.retryAfterNanos) {
      known =
          new Quiet(message, retryAfterNanos, rejection(refusal, message, retryAfterNanos, false));
      quiet = known;
    }
    return known.exception;
  }

  @SuppressWarnings("EnumOrdinal")
  public Throwable rejection(
      Outcome refusal, String message, long retryAfterNanos, boolean stackTrace) {
    try {
      MethodHandle constructor = rejections[refusal.ordinal()];
      if (constructor == null) {
        constructor =
            constructor(Causes.exceptionName(refusal), String.class, Duration.class, boolean.class);
        rejections[refusal.ordinal()] = constructor;
      }
      return (Throwable)
          constructor.invokeExact(message, Duration.ofNanos(retryAfterNanos), stackTrace);
    } catch (Throwable unbuildable) {
      return new IllegalStateException(message, unbuildable);
    }
  }

  public Throwable timedOut(String message, @Nullable Throwable cause) {
    try {
      return (Throwable)
          constructor(Causes.TIMED_OUT, String.class, Throwable.class).invokeExact(message, cause);
    } catch (Throwable unbuildable) {
      return new IllegalStateException(message, unbuildable);
    }
  }

  public Throwable injected(String message) {
    try {
      return (Throwable) constructor(Causes.INJECTED, String.class).invokeExact(message);
    } catch (Throwable unbuildable) {
      return new IllegalStateException(message, unbuildable);
    }
  }

  private MethodHandle constructor(String className, Class<?>... parameters)
      throws ReflectiveOperationException {
    return MethodHandles.publicLookup()
        .findConstructor(exceptionClass(className), MethodType.methodType(void.class, parameters))
        .asType(MethodType.methodType(Throwable.class, parameters));
  }

  /**
   * The application's copy of an exception class. A library that is guarded by config may not see
   * the annotations jar though its caller does; where nobody does, the agent's own copy serves.
   */
  private Class<?> exceptionClass(String name) throws ClassNotFoundException {
    for (ClassLoader loader :
        new ClassLoader[] {loader(), Thread.currentThread().getContextClassLoader()}) {
      try {
        return Class.forName(name, false, loader);
      } catch (ClassNotFoundException absent) {
        // Try the next.
      }
    }
    return Class.forName(name);
  }
}
