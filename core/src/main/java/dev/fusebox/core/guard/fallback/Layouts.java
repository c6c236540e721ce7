package dev.fusebox.core.guard.fallback;

import java.lang.invoke.MethodHandles.Lookup;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The layouts of the classes that one method takes and returns. A cache on the classes themselves
 * would keep the agent's class loader alive after a detach.
 */
final class Layouts {
  private final Map<Class<?>, Layout> known = new ConcurrentHashMap<>();
  private final Lookup guarded;

  Layouts(Lookup guarded) {
    this.guarded = guarded;
  }

  Layout of(Class<?> type) throws ReflectiveOperationException {
    Layout layout = known.get(type);
    if (layout == null) {
      layout = new Layout(type, guarded);
      known.put(type, layout);
    }
    return layout;
  }

  void clear() {
    known.clear();
  }
}
