package dev.fusebox.core.guard.priority;

import dev.fusebox.Priority.Level;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Refusal;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardState;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How much of a limiter or bulkhead one method's calls must leave free for more important ones. */
public final class Headroom {
  private static final int LOW_PERCENT = 50;
  private static final int NORMAL_PERCENT = 10;

  private final CriticalCallers critical;
  private final MethodAccess method;
  private final Level level;
  private final boolean byParameter;
  private final Refusal shed;

  /** The methods that make critical calls through one limiter or bulkhead. */
  private static final class CriticalCallers implements GuardState {
    private final Set<MethodAccess> methods = ConcurrentHashMap.newKeySet();
    private volatile boolean any;

    synchronized void add(MethodAccess method) {
      methods.add(method);
      any = true;
    }

    @Override
    public synchronized void leftBy(MethodAccess method) {
      methods.remove(method);
      any = !methods.isEmpty();
    }
  }

  /** The headroom of the method whose chain is being built, in one of its guards. */
  public Headroom(Attributes guard, ChainBuilder chain) {
    String key = "critical callers of " + chain.keyOf(guard);
    CriticalCallers known = chain.state(key, CriticalCallers.class);
    this.critical = known != null ? known : chain.keep(key, new CriticalCallers());
    this.method = chain.method();
    this.level = PriorityKind.levelOf(chain);
    this.byParameter = chain.links().priorityParameter() >= 0;
    this.shed = new Refusal(Outcome.SHED, PriorityKind.shedMessage(chain), 0);
    if (level == Level.CRITICAL) {
      critical.add(method);
    } else {
      critical.leftBy(method);
    }
  }

  /** The per cent of the guard that must be free for this call. */
  public int percent(@Nullable Invocation invocation) {
    Level ofCall = byParameter && invocation != null ? invocation.level(level) : level;
    if (ofCall == Level.NORMAL) {
      return critical.any ? NORMAL_PERCENT : 0;
    } else if (ofCall == Level.LOW) {
      return LOW_PERCENT;
    }
    if (level != Level.CRITICAL && !critical.methods.contains(method)) {
      critical.add(method);
    }
    return 0;
  }

  /** The refusal of a call that would have used up the headroom. */
  public Refusal shed() {
    return shed;
  }
}
