package dev.fusebox.core.invoke;

import dev.fusebox.core.invoke.MemberRefs.FallbackMethod;
import dev.fusebox.core.invoke.MemberRefs.Member;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Method handles for {@link MemberRefs}. They are looked up with the woven class's own access, so
 * that private methods and closed modules need no flag.
 */
public final class MemberHandles {
  /** A suspend function returns any object, so its adapter goes by the library that runs it. */
  private static final String COROUTINES = "()Lkotlinx/coroutines/Job;";

  final MemberRefs links;

  /**
   * Each is {@code (Object self, Object[] args, Throwable failure, Object continuation) Object}.
   */
  private final MethodHandle[] fallbacks;

  private final Class<?>[] fallbackExceptions;

  /** Each is {@code (Object self, Object judged) Object}. */
  private final MethodHandle[] predicates;

  private final Class<?>[] judged;
  private final Class<?>[] answers;

  /** Each is {@code (Object argument) Object}, or null where the argument is the key. */
  private final @Nullable MethodHandle[] accessors;

  /** {@code (Object bare) Object}, if the result is of a {@link MemberRefs.ValueClass}. */
  private final @Nullable MethodHandle box;

  private final @Nullable Class<?> boxed;
  private final boolean blind;
  private final Lookup caller;
  private @Nullable MethodHandle body;
  private @Nullable Object adapter;

  /** Supports return types of libraries that the application brings, such as Reactor's. */
  public interface Adapters {
    Object of(Class<?> returnType) throws ReflectiveOperationException;
  }

  MemberHandles(Lookup caller, MemberRefs links) {
    this.caller = caller;
    this.links = links;
    blind = links.fallbacks().size() == 1 && !links.fallbacks().get(0).takesException();
    fallbacks = new MethodHandle[links.fallbacks().size()];
    fallbackExceptions = new Class<?>[fallbacks.length];
    predicates = new MethodHandle[links.predicates().size()];
    judged = new Class<?>[predicates.length];
    answers = new Class<?>[predicates.length];
    accessors = new MethodHandle[links.keys().size()];
    try {
      for (int i = 0; i < fallbacks.length; i++) {
        bindFallback(i, links.fallbacks().get(i));
      }
      for (int i = 0; i < predicates.length; i++) {
        MethodHandle predicate = find(links.predicates().get(i));
        judged[i] = predicate.type().wrap().lastParameterType();
        answers[i] = predicate.type().wrap().returnType();
        predicates[i] = predicate.asType(MethodType.genericMethodType(2));
      }
      for (int i = 0; i < accessors.length; i++) {
        Member accessor = links.keys().get(i).accessor();
        accessors[i] =
            accessor == null ? null : find(accessor).asType(MethodType.genericMethodType(1));
      }
      MethodHandle boxing = links.valueClass() == null ? null : find(links.valueClass().box());
      boxed = boxing == null ? null : boxing.type().returnType();
      box =
          boxing == null
              ? null
              : MethodHandles.insertArguments(boxing, 0, this)
                  .asType(MethodType.genericMethodType(1));
    } catch (ReflectiveOperationException e) {
      throw unlinkable(e);
    }
  }

  private void bindFallback(int index, FallbackMethod method) throws ReflectiveOperationException {
    MethodHandle handle = find(method.member());
    if (!method.suspends()) {
      handle = MethodHandles.dropArguments(handle, handle.type().parameterCount(), Object.class);
    }
    if (!method.takesException()) {
      handle =
          MethodHandles.dropArguments(handle, handle.type().parameterCount() - 1, Throwable.class);
    }
    int arguments = handle.type().parameterCount() - 3;
    fallbackExceptions[index] = handle.type().parameterType(arguments + 1);
    handle =
        handle.asType(
            MethodType.genericMethodType(arguments + 1)
                .appendParameterTypes(Throwable.class, Object.class));
    fallbacks[index] =
        method.takesArguments()
            ? handle.asSpreader(1, Object[].class, arguments)
            : MethodHandles.dropArguments(handle, 1, Object[].class);
  }

  /** A handle whose first parameter is the receiver, which a static method ignores. */
  private MethodHandle find(Member member) throws ReflectiveOperationException {
    Class<?> owner = Class.forName(member.owner(), false, caller.lookupClass().getClassLoader());
    try {
      return find(caller, owner, member);
    } catch (IllegalAccessException notOurs) {
      return find(MethodHandles.privateLookupIn(owner, caller), owner, member);
    }
  }

  private static MethodHandle find(Lookup lookup, Class<?> owner, Member member)
      throws ReflectiveOperationException {
    if (!member.descriptor().startsWith("(")) {
      Class<?> type = type("()" + member.descriptor(), owner).returnType();
      return lookup.findGetter(owner, member.name(), type);
    }
    MethodType type = type(member.descriptor(), owner);
    return member.isStatic()
        ? MethodHandles.dropArguments(
            lookup.findStatic(owner, member.name(), type).asFixedArity(), 0, Object.class)
        : lookup.findVirtual(owner, member.name(), type).asFixedArity();
  }

  private static MethodType type(String descriptor, Class<?> owner) {
    return MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader());
  }

  /** Whether there is just one fallback, and it does not take the exception. */
  public boolean hasBlindFallback() {
    return blind;
  }

  /** The most specific fallback that takes this exception, or -1. */
  public int fallbackFor(Throwable failure) {
    for (int i = 0; i < fallbackExceptions.length; i++) {
      if (fallbackExceptions[i].isInstance(failure)) {
        return i;
      }
    }
    return -1;
  }

  /** Runs a fallback. One that suspends is returned as a {@link Suspending} instead. */
  public @Nullable Object fallBack(
      int index, @Nullable Object self, @Nullable Object[] args, @Nullable Throwable failure)
      throws Throwable {
    MethodHandle fallback = fallbacks[index];
    if (links.returns() == MemberRefs.Returns.SUSPEND && links.fallbacks().get(index).suspends()) {
      return (Suspending)
          continuation -> (Object) fallback.invokeExact(self, args, failure, continuation);
    }
    return (Object) fallback.invokeExact(self, args, failure, (Object) null);
  }

  /** What a suspend function or its fallback has returned, as a resumed caller expects it. */
  public @Nullable Object boxed(@Nullable Object returned) throws Throwable {
    MemberRefs.ValueClass type = links.valueClass();
    if (type == null || box == null || boxed == null) {
      return returned;
    }
    boolean asItIs = returned == null ? type.nullable() : boxed.isInstance(returned);
    return asItIs ? returned : (Object) box.invokeExact(returned);
  }

  /** What a method says of a result or an exception, if one of its overloads takes that. */
  <A> @Nullable A ask(
      String name, Class<A> answer, @Nullable Object self, @Nullable Object tested, boolean thrown)
      throws Throwable {
    for (int i = 0; i < predicates.length; i++) {
      if (links.predicates().get(i).name().equals(name)
          && answers[i] == answer
          && Throwable.class.isAssignableFrom(judged[i]) == thrown
          && (tested == null || judged[i].isInstance(tested))) {
        return answer.cast((Object) predicates[i].invokeExact(self, tested));
      }
    }
    return null;
  }

  /** The value of a key that has an accessor, from its argument. */
  @Nullable Object key(int index, @Nullable Object argument) throws Throwable {
    MethodHandle accessor = accessors[index];
    return accessor == null || argument == null
        ? argument
        : (Object) accessor.invokeExact(argument);
  }

  /** Calls the woven method itself, with no virtual dispatch. */
  @Nullable Object callBody(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    MethodHandle handle = body;
    if (handle == null) {
      Member member = links.body();
      Class<?> owner = caller.lookupClass();
      handle =
          member.isStatic()
              ? find(caller, owner, member)
              : caller
                  .findSpecial(owner, member.name(), type(member.descriptor(), owner), owner)
                  .asFixedArity();
      handle = handle.asType(handle.type().generic()).asSpreader(Object[].class, args.length);
      body = handle;
    }
    return (Object) handle.invokeExact(self, args);
  }

  /** The adapter for the method's return type. */
  public <A> A adapter(Class<A> type, Adapters adapters) {
    try {
      if (adapter == null) {
        String descriptor =
            links.returns() == MemberRefs.Returns.SUSPEND ? COROUTINES : links.body().descriptor();
        adapter = adapters.of(type(descriptor, caller.lookupClass()).returnType());
      }
      return type.cast(adapter);
    } catch (ReflectiveOperationException e) {
      throw unlinkable(e);
    }
  }

  private IllegalStateException unlinkable(ReflectiveOperationException cause) {
    Member method = links.body();
    return new IllegalStateException(
        "Fusebox cannot reach what the guards of %s#%s name: %s"
            .formatted(method.owner(), method.name(), cause.getMessage()),
        cause);
  }
}
