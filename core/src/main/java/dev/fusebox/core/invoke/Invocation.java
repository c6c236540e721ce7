package dev.fusebox.core.invoke;

import dev.fusebox.Priority.Level;
import dev.fusebox.core.scope.Scope;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The receiver and the arguments of a call, and the application's code that guards run on them. */
public final class Invocation {
  public final MethodAccess method;
  public final MemberRefs links;
  public final @Nullable Object self;

  /** Without the continuation, if the method is a suspend function. */
  public final @Nullable Object[] args;

  /** The access of the class that declares the method. */
  public final Lookup caller;

  /** Indexed as {@link MemberRefs#keyIndex} says. */
  private @Nullable Object[] keys;

  public Invocation(
      MethodAccess method,
      MemberRefs links,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args) {
    this.method = method;
    this.links = links;
    this.caller = caller;
    this.self = self;
    this.args = args;
    this.keys = args;
  }

  /** Another call with the same arguments, under settings that may have changed. */
  @SuppressWarnings("ReferenceEquality") // New settings bring new links.
  public Invocation again(MemberRefs current) {
    return current == links && !links.hasAccessors()
        ? this
        : new Invocation(method, current, caller, self, args);
  }

  /** The class that declares the method. */
  public Class<?> owner() {
    return caller.lookupClass();
  }

  public Binding binding() {
    return method.binding(caller);
  }

  public MemberHandles handles() {
    return method.handles(caller, links);
  }

  /**
   * Reads the keys and checks the cost, before any guard has been asked. What an accessor throws
   * reaches the caller.
   */
  public void readKeys() {
    if (links.hasAccessors()) {
      keys = new Object[links.keys().size()];
      for (int i = 0; i < keys.length; i++) {
        keys[i] = access(i, args[links.keys().get(i).parameter()]);
      }
    }
    if (cost(0) < 0) {
      throw new IllegalArgumentException(
          "the @Cost of a call of " + method.name() + " is negative: " + cost(0));
    }
  }

  /** As {@link #readKeys}, after the body has run and may have spoilt the arguments. */
  public void readKeysAgain() {
    try {
      readKeys();
    } catch (RuntimeException spoilt) {
      method.warnOnce("a key could not be read again, so a retry goes without it: " + spoilt);
    }
  }

  private @Nullable Object access(int key, @Nullable Object argument) {
    try {
      return handles().key(key, argument);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      throw new IllegalStateException("a key of " + method.name() + " failed", checked);
    }
  }

  /**
   * Asks the method that an attribute such as {@code failWhen} names about an attempt's failure, or
   * if it has none about its result.
   *
   * @return null if the name is empty, no overload takes that, or the method throws
   */
  public <A> @Nullable A ask(
      String name, Class<A> answer, @Nullable Object result, @Nullable Throwable failure) {
    if (name.isEmpty()) {
      return null;
    }
    try {
      return handles()
          .ask(
              name, answer, self, failure == null ? result : Causes.peel(failure), failure != null);
    } catch (Throwable e) {
      method.warnOnce(name + " failed, so the call counts as it would without: " + e);
      return null;
    }
  }

  /** The key at an index from {@link MemberRefs#keyIndex}; null for a guard that has none. */
  public static @Nullable Object key(@Nullable Invocation invocation, int index) {
    return index < 0 || invocation == null ? null : invocation.keys[index];
  }

  /** All keys. Unless some need accessors, these are the arguments themselves. */
  public @Nullable Object[] keys() {
    return keys;
  }

  /** The value of the {@code @Cost} parameter, if there is one. */
  public long cost(long otherwise) {
    int parameter = links.costParameter();
    return parameter >= 0 && args[parameter] instanceof Number cost ? cost.longValue() : otherwise;
  }

  /** The value of the {@code Priority.Level} parameter, if there is one and it is not null. */
  public Level level(Level otherwise) {
    int parameter = links.priorityParameter();
    // The argument is a constant of the application's copy of the enum.
    return parameter >= 0 && args[parameter] instanceof Enum<?> given
        ? Level.valueOf(given.name())
        : otherwise;
  }

  /**
   * Runs the method's body from outside its woven frame. That of a suspend function is returned as
   * a {@link Suspending}, for its coroutine to run.
   */
  public @Nullable Object runBody() throws Throwable {
    if (links.returns() != MemberRefs.Returns.SUSPEND) {
      return runBody(args);
    }
    return (Suspending)
        continuation -> {
          @Nullable Object[] all = Arrays.copyOf(args, args.length + 1);
          all[args.length] = continuation;
          return runBody(all);
        };
  }

  private @Nullable Object runBody(@Nullable Object[] arguments) throws Throwable {
    try (Scope reentry = method.reentry()) {
      reentry.open();
      return handles().callBody(self, arguments);
    }
  }
}
