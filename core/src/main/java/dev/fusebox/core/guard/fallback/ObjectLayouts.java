package dev.fusebox.core.guard.fallback;

import java.lang.invoke.MethodHandles.Lookup;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The layouts of the classes that one method takes and returns. A cache on the classes themselves
 * would keep the agent's class loader alive after a detach.
 */
final class ObjectLayouts {
  private final Map<Class<?>, ObjectLayout> known = new ConcurrentHashMap<>();
  private final Lookup guarded;

  ObjectLayouts(Lookup guarded) {
    this.guarded = guarded;
  }

  ObjectLayout of(Class<?> type) throws ReflectiveOperationException {
    ObjectLayout layout = known.get(type);
    if (layout == null) {
      layout = new ObjectLayout(type, guarded);
      known.put(type, layout);
    }
    return layout;
  }

  void clear() {
    known.clear();
  }
}
