package dev.fusebox.integrations.hook;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.Set;

/** Reaches the private members of a library or of the JDK, opening modules to the agent alone. */
public final class Internals {
  private final Instrumentation instrumentation;

  public Internals(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** A lookup with private access to the class. */
  public MethodHandles.Lookup lookupIn(Class<?> type) throws IllegalAccessException {
    open(type, Internals.class.getModule());
    return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
  }

  /** A field that the class itself declares, whatever its type. */
  public VarHandle field(Class<?> owner, String name) throws ReflectiveOperationException {
    return lookupIn(owner).unreflectVarHandle(owner.getDeclaredField(name));
  }

  void open(Class<?> type, Module to) {
    Module module = type.getModule();
    if (!module.isOpen(type.getPackageName(), to)) {
      instrumentation.redefineModule(
          module,
          Set.of(),
          Map.of(),
          Map.of(type.getPackageName(), Set.of(to)),
          Set.of(),
          Map.of());
    }
  }
}
