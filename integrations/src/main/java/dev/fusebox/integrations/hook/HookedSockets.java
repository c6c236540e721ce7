package dev.fusebox.integrations.hook;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the code that uses a socket belongs to a client whose own hooks are in force. Such
 * a client is a target already. A version that the hooks do not fit is not, so its sockets become
 * {@code tcp:} targets, as those of an unknown client do.
 */
public final class HookedSockets {
  private final List<HookSet> sets;
  private final Libraries libraries;

  public HookedSockets(List<HookSet> sets, Libraries libraries) {
    this.sets = sets;
    this.libraries = libraries;
  }

  /** Whether this class is part of a hooked client. */
  public boolean areUsedBy(Class<?> type) {
    HookSet set = userNamed(type.getName());
    return set != null && libraries.fits(set, type);
  }

  /** Whether a hooked client gives this name to one of Netty's own handlers in its pipelines. */
  public boolean areUsedByHandlerNamed(String name, Class<?> handler) {
    HookSet set = userNamed(name);
    return set != null && !libraries.isUnfit(set, Libraries.orPlatform(handler.getClassLoader()));
  }

  private @Nullable HookSet userNamed(String name) {
    for (HookSet set : sets) {
      for (String prefix : set.socketUsers()) {
        if (name.startsWith(prefix)) {
          return set;
        }
      }
    }
    return null;
  }
}
