package dev.fusebox.core.gate;

import dev.fusebox.RejectedException;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardStore;
import dev.fusebox.core.settings.GuardSettings;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.target.Target;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The guards in force on one route or dependency. A change of settings makes a new gate. */
public final class Gate {
  final MethodAccess access;
  private final GuardStore store;
  private final Chain chain;
  private final RequestKey[] keys;

  /** A class beside the exceptions that the application knows, once a call has found them. */
  private volatile WeakReference<@Nullable Class<?>> exceptions = new WeakReference<>(null);

  Gate(Target target, MethodAccess access, MethodSettings settings, GuardStore store) {
    this.access = access;
    this.store = store;
    List<MemberRefs.Key> named = new ArrayList<>();
    List<RequestKey> parts = new ArrayList<>();
    for (GuardSettings guard : settings.enabled()) {
      if (guard.isKeyed()) {
        named.add(new MemberRefs.Key(guard.get(Attribute.PER), parts.size(), null));
        parts.add(RequestKey.parse(guard.get(Attribute.PER)));
      }
    }
    this.keys = parts.toArray(new RequestKey[0]);
    this.chain =
        new ChainBuilder(
                store, target, access, target.name(), MemberRefs.ofKeys(named), settings.byKind())
            .build(settings.sections());
  }

  /**
   * Begins a call, in the context of the request that it serves.
   *
   * @param mayBlock whether the guards may make this thread wait, as they never may an event loop
   */
  public GateCall begin(CallSource source, boolean mayBlock) {
    return new GateCall(chain.forCurrentRequest(), invocation(source), mayBlock);
  }

  /**
   * Begins a later step of a call that was admitted before. It meets the timeout, and the breaker
   * hears how it ends, but it is never refused and never waits.
   */
  public GateCall beginAdmitted() {
    Chain following = chain.forCurrentRequest().forAdmittedWork();
    return new GateCall(following, invocation(CallSource.NONE), true);
  }

  /** Whether any call of this request would be refused now, as under an open breaker. */
  public boolean refusesAll() {
    return chain.forCurrentRequest().refuses(null, chain.timer.nanoTime());
  }

  private Invocation invocation(CallSource source) {
    @Nullable Object[] values = new Object[keys.length];
    for (int i = 0; i < keys.length; i++) {
      values[i] = keys[i].read(source);
    }
    return new Invocation(access, chain.links, lookup(), source.httpMethod(), values);
  }

  /**
   * Whether a kind of guard is on, by its name in settings. A client may need to prepare for it, as
   * for a {@code retry}.
   */
  public boolean has(String kind) {
    return chain.sections().contains(kind);
  }

  /** Lists a way in which a client or a server cannot apply one of these guards. */
  public void listProblem(String problem) {
    access.listProblem(problem);
  }

  /** The application's copy of Fusebox's exceptions is the one that its code can catch. */
  private Lookup lookup() {
    Class<?> home = exceptions.get();
    if (home == null) {
      try {
        home =
            Class.forName(
                RejectedException.class.getName(),
                false,
                Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException noAnnotations) {
        home = RejectedException.class;
      }
      exceptions = new WeakReference<>(home);
    }
    return MethodHandles.publicLookup().in(home);
  }

  Chain chain() {
    return chain;
  }

  void close() {
    store.keepOnly(access, Set.of());
  }
}
