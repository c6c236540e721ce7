package dev.fusebox.core.kind;

import dev.fusebox.control.TargetKind;
import dev.fusebox.core.call.Chain;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Recovery;
import dev.fusebox.core.invoke.ExceptionFilter;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.Tester;
import dev.fusebox.core.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects one method's guards, and gives them their state and what they may know of the method.
 */
public final class ChainBuilder implements Chain.PerTester {
  private final GuardStore store;
  private final Target target;
  private final MethodAccess method;
  private final String methodKey;
  private final MemberRefs links;
  private final Map<GuardKind, List<Attributes>> settings;
  private final long now;

  private final List<Guard> guards = new ArrayList<>();
  private final Map<GuardKind, List<Guard>> guardsByKind = new HashMap<>();
  private final List<ExceptionFilter> ignoring = new ArrayList<>();
  private final Set<String> keys = new HashSet<>();
  private @Nullable Recovery recovery;

  /**
   * Starts a chain.
   *
   * @param methodKey methods with the same key share their unnamed guards
   * @param settings every kind in the order of the chain, with the method's guards that are on
   */
  public ChainBuilder(
      GuardStore store,
      Target target,
      MethodAccess method,
      String methodKey,
      MemberRefs links,
      Map<GuardKind, List<Attributes>> settings) {
    this.store = store;
    this.target = target;
    this.method = method;
    this.methodKey = methodKey;
    this.links = links;
    this.settings = settings;
    this.now = store.timer().nanoTime();
  }

  /**
   * Has each kind install its guards, and lets go of the state that the method no longer uses.
   *
   * @param kinds what {@link Chain#sections} will show
   */
  public Chain build(List<String> kinds) {
    synchronized (store) {
      for (Map.Entry<GuardKind, List<Attributes>> kind : settings.entrySet()) {
        guardsByKind.put(kind.getKey(), install(kind.getKey(), kind.getValue()));
      }
      store.keepOnly(method, keys);
    }
    return new Chain(
        target, store.timer(), links, guards, recovery, List.copyOf(ignoring), kinds, this);
  }

  /** Has one kind add its guards, and returns them. */
  private List<Guard> install(GuardKind kind, List<Attributes> attributes) {
    int before = guards.size();
    kind.installAll(attributes, this);
    return List.copyOf(guards.subList(before, guards.size()));
  }

  @Override
  public Chain chainOf(Tester tester, Chain shared) {
    return tester
        .state(TesterGuards.class, () -> new TesterGuards(tester, store))
        .chain(shared, this);
  }

  /** The chain that this builder has built, with a tester's own guards where a kind has such. */
  Chain buildFor(Tester tester, GuardStore testersStore, Chain shared) {
    ChainBuilder own = new ChainBuilder(testersStore, target, method, methodKey, links, settings);
    List<Guard> met = new ArrayList<>();
    settings.forEach(
        (kind, attributes) -> {
          List<Guard> everybodys = guardsByKind.getOrDefault(kind, List.of());
          if (kind.isPerTester()) {
            List<Guard> testers = own.install(kind, attributes);
            for (int i = 0; i < everybodys.size(); i++) {
              met.addAll(everybodys.get(i).forTester(testers.get(i)));
            }
          } else {
            met.addAll(everybodys);
          }
        });
    testersStore.keepOnly(method, own.keys);
    return shared.copyFor(tester, met);
  }

  /** Adds a guard inside those that have been added. */
  public void add(Guard guard) {
    guards.add(guard);
  }

  public void recoverWith(Recovery answers) {
    recovery = answers;
  }

  /** Has calls that end in an exception which the filter ignores counted as {@code ignored}. */
  public void countIgnored(ExceptionFilter filter) {
    ignoring.add(filter);
  }

  /** As {@link #countIgnored}, in place of the filters of the guards further out. */
  public void countIgnoredOnly(ExceptionFilter filter) {
    ignoring.clear();
    ignoring.add(filter);
  }

  /** The key of a guard's state: its name if it has one, and otherwise its place on this method. */
  public String keyOf(Attributes guard) {
    String name = guard.sharedName();
    return name != null ? name : guard.id() + " " + owner(guard, methodKey);
  }

  /** Whose an unnamed guard is, in words that are the same in every instance. */
  public String ownerInFleet(Attributes guard) {
    return owner(guard, target.signature());
  }

  /** The dependencies on one host share a guard that the same patterns have given them. */
  private String owner(Attributes guard, String own) {
    TargetKind kind = target.kind();
    return kind.isDependency() ? kind.host(target.name()) + " " + guard.patterns() : own;
  }

  /**
   * The state under a key, which this method now uses; null if it has yet to be {@link #keep kept}.
   */
  public <S extends GuardState> @Nullable S state(String key, Class<S> type) {
    return type.cast(join(key).state);
  }

  /** Keeps new state under a key, for as long as some method uses it. */
  public <S extends GuardState> S keep(String key, S state) {
    join(key).state = state;
    return state;
  }

  /** A live view of the methods that use the state under a key. */
  public Set<MethodAccess> users(String key) {
    return join(key).users;
  }

  private GuardStore.Entry join(String key) {
    keys.add(key);
    return store.join(key, method);
  }

  /** The method's first guard of another kind, if it is turned on. */
  public @Nullable Attributes guard(GuardKind kind) {
    List<Attributes> found = settings.getOrDefault(kind, List.of());
    return found.isEmpty() ? null : found.get(0);
  }

  /** Whether the method has a guard of any kind but this one. */
  public boolean hasGuardOtherThan(GuardKind kind) {
    for (Map.Entry<GuardKind, List<Attributes>> other : settings.entrySet()) {
      if (other.getKey() != kind && !other.getValue().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** A part of the agent, such as the event log. */
  public <S> S service(Class<S> type) {
    return store.service(type);
  }

  public Target target() {
    return target;
  }

  public MethodAccess method() {
    return method;
  }

  public MemberRefs links() {
    return links;
  }

  public Clock clock() {
    return store.timer();
  }

  public long now() {
    return now;
  }
}
