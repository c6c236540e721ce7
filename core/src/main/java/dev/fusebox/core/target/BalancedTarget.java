package dev.fusebox.core.target;

import dev.fusebox.control.TargetStats;
import dev.fusebox.core.metrics.Meter;
import java.util.ArrayList;
import java.util.List;

/**
 * An HTTP dependency that has its service's name, and whose calls a load balancer spreads over
 * addresses that come and go. A fault that gives an address hits the calls to that address alone.
 */
final class BalancedTarget extends Target {
  private static final int MAX_ADDRESSES = 64;

  private volatile List<String> addresses = List.of();

  private final Targets.Listener listener;

  BalancedTarget(String name, Targets.Listener listener) {
    super(name, name, new Meter());
    this.listener = listener;
  }

  @Override
  protected boolean takesEveryRule() {
    return true;
  }

  @Override
  public void calledAt(String address) {
    if (!addresses.contains(address)) {
      add(address);
      listener.changed(this);
    }
  }

  private synchronized void add(String address) {
    List<String> known = new ArrayList<>(addresses);
    known.remove(address);
    known.add(address);
    addresses = List.copyOf(known.subList(Math.max(0, known.size() - MAX_ADDRESSES), known.size()));
  }

  @Override
  List<String> addresses() {
    return addresses;
  }

  @Override
  public List<String> aliases() {
    return addresses.stream().map(address -> TargetStats.nameAt(name(), address)).toList();
  }
}
