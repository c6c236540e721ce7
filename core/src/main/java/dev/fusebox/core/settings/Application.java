package dev.fusebox.core.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The scope of guards' names: within one class loader, methods that use the same name share one
 * guard. Two web applications in one server may therefore use the same name, and never meet.
 *
 * <p>An application may also be split between a loader and its ancestors. So a name that is new to
 * a loader joins a guard of that name in an ancestor or a descendant, if its settings are the same.
 */
public final class Application {
  private static final AtomicLong IDS = new AtomicLong();

  /** Guards all fields of all applications. Nothing else is locked or called under it. */
  private static final Object LOCK = new Object();

  private final @Nullable Application parent;
  private final Map<String, Name> names = new HashMap<>();

  /** The names of descendants. They are held weakly, so that a redeploy starts afresh. */
  private final Set<Name> descendantNames = Collections.newSetFromMap(new WeakHashMap<>());

  /** A guard's name, with the settings that it was first seen with. */
  private record Name(String written, String settings, String qualified) {}

  /** The application of a class loader, given that of the loader's parent. */
  public Application(@Nullable Application parent) {
    this.parent = parent;
  }

  /** What identifies a named guard in this JVM. It never changes, whatever the settings do. */
  String qualify(String written, GuardSettings guard) {
    synchronized (LOCK) {
      Name name = names.get(written);
      if (name == null) {
        String settings = guard.commonTextIfValid();
        Name related = related(written, settings);
        name =
            related != null
                ? related
                : new Name(written, settings, written + " " + IDS.incrementAndGet());
        names.put(written, name);
        for (Application ancestor = parent; ancestor != null; ancestor = ancestor.parent) {
          ancestor.descendantNames.add(name);
        }
      }
      return name.qualified;
    }
  }

  private @Nullable Name related(String written, String settings) {
    List<@Nullable Name> candidates = new ArrayList<>();
    for (Application ancestor = parent; ancestor != null; ancestor = ancestor.parent) {
      candidates.add(ancestor.names.get(written));
    }
    candidates.addAll(descendantNames);
    for (Name name : candidates) {
      if (name != null && name.written.equals(written) && name.settings.equals(settings)) {
        return name;
      }
    }
    return null;
  }
}
