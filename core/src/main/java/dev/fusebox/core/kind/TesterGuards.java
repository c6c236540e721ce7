package dev.fusebox.core.kind;

import dev.fusebox.core.call.Chain;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.tester.Tester;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One tester's chains, and the state of the guards that the tester does not share. A chain is made
 * when the tester first calls a method, and again after the method's settings have changed.
 */
final class TesterGuards implements Tester.State {
  private final Tester tester;
  private final GuardStore store;
  private final Map<MethodAccess, Copy> copies = new ConcurrentHashMap<>();

  private record Copy(Chain shared, Chain own) {}

  TesterGuards(Tester tester, GuardStore shared) {
    this.tester = tester;
    this.store = shared.emptyCopy(tester.events());
  }

  Chain chain(Chain shared, ChainBuilder builder) {
    Copy known = copies.get(builder.method());
    return known != null && known.shared == shared ? known.own : copy(shared, builder);
  }

  private synchronized Chain copy(Chain shared, ChainBuilder builder) {
    Chain own = builder.buildFor(tester, store, shared);
    copies.put(builder.method(), new Copy(shared, own));
    return own;
  }

  @Override
  public boolean hasRecovered(long now) {
    return store.ownStates().allMatch(state -> state.hasRecovered(now));
  }

  @Override
  public void sweep(long now) {
    store.ownStates().forEach(state -> state.sweep(now));
  }

  @Override
  public void reset(long now) {
    store.ownStates().forEach(state -> state.reset(now));
  }

  @Override
  public void close() {
    store.ownStates().forEach(GuardState::close);
  }
}
