package dev.fusebox.integrations.foreign.sentinel;

import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Looks up a resource's rules through a method that Sentinel keeps to its own package. */
record RuleTable<R>(MethodHandle lookup) {
  /** Over a static method from a resource's name to a list. */
  static <R> RuleTable<R> of(Internals internals, Class<?> manager, String method)
      throws ReflectiveOperationException {
    return new RuleTable<>(
        internals
            .lookupIn(manager)
            .findStatic(manager, method, MethodType.methodType(List.class, String.class)));
  }

  /** Over a static method that returns a map from each resource's name to a list. */
  static <R> RuleTable<R> ofMap(Internals internals, Class<?> manager, String method)
      throws ReflectiveOperationException {
    MethodHandle map =
        internals.lookupIn(manager).findStatic(manager, method, MethodType.methodType(Map.class));
    MethodHandle get =
        MethodHandles.publicLookup()
            .findVirtual(Map.class, "get", MethodType.methodType(Object.class, Object.class));
    return new RuleTable<>(MethodHandles.collectArguments(get, 0, map));
  }

  @SuppressWarnings("unchecked") // The method's list holds that type.
  List<R> get(String resource) {
    try {
      return Objects.requireNonNullElse((List<R>) lookup.invoke(resource), List.of());
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable undeclared) {
      throw new IllegalStateException(undeclared);
    }
  }
}
