package dev.fusebox.integrations.hook;

import java.util.List;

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
    for (HookSet set : sets) {
      for (String prefix : set.socketUsers()) {
        if (type.getName().startsWith(prefix)) {
          return libraries.fits(set, type);
        }
      }
    }
    return false;
  }
}
