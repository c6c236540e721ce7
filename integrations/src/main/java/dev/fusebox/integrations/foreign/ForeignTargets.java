package dev.fusebox.integrations.foreign;

import dev.fusebox.control.TargetKind;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import java.lang.ref.WeakReference;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The targets of other libraries' guards. Handlers ask for it in their constructors. */
public final class ForeignTargets {
  private final Targets targets;
  private final EventLog events;
  private final Map<TargetKind, Names> byKind = new EnumMap<>(TargetKind.class);
  private final List<WeakReference<Consumer<String>>> listeners = new CopyOnWriteArrayList<>();

  /** One library's targets, by the names that the library knows them by. */
  private static final class Names {
    final Map<String, ForeignTarget> listed = new ConcurrentHashMap<>();

    /** Takes every further name, once there is no room for more rows. */
    volatile @Nullable ForeignTarget overflow;
  }

  public ForeignTargets(Targets targets, EventLog events) {
    this.targets = targets;
    this.events = events;
    for (TargetKind kind : TargetKind.values()) {
      if (kind.has(TargetKind.Trait.FOREIGN)) {
        byKind.put(kind, new Names());
      }
    }
  }

  /** The target of a library's guards of one name, which is added if it is new. */
  public ForeignTarget target(TargetKind kind, String name) {
    Names names = Objects.requireNonNull(byKind.get(kind));
    ForeignTarget known = names.listed.get(name);
    if (known == null) {
      known = names.overflow;
    }
    return known != null ? known : add(names, name, kind.prefix() + name);
  }

  private synchronized ForeignTarget add(Names names, String name, String rowName) {
    ForeignTarget known = names.listed.getOrDefault(name, names.overflow);
    if (known != null) {
      return known;
    }
    Target row = targets.foreign(rowName);
    if (!row.name().equals(rowName)) {
      // The shared row only counts: one guard's state or transitions would misdescribe the rest.
      ForeignTarget shared = new ForeignTarget(row, null);
      names.overflow = shared;
      return shared;
    }
    ForeignTarget added = new ForeignTarget(row, events);
    row.guards(added);
    names.listed.put(name, added);
    return added;
  }

  /**
   * Tells a listener the name of each dependency that is called, on the caller's thread. It is held
   * weakly, so the caller must keep it.
   */
  public void onDependencyCall(Consumer<String> listener) {
    listeners.removeIf(gone -> gone.refersTo(null));
    listeners.add(new WeakReference<>(listener));
    targets.onDependencyCall(this::tellListeners);
  }

  private void tellListeners(String dependency) {
    for (WeakReference<Consumer<String>> reference : listeners) {
      Consumer<String> listener = reference.get();
      if (listener != null) {
        listener.accept(dependency);
      }
    }
  }
}
