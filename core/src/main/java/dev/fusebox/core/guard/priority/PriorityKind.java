package dev.fusebox.core.guard.priority;

import dev.fusebox.Priority.Level;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.Refusal;
import dev.fusebox.core.guard.observed.ObservedKind;
import dev.fusebox.core.guard.switchable.Switchboard;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Declares {@code @Priority}. */
public final class PriorityKind extends GuardKind {
  private static final Attribute<Level> VALUE =
      Attribute.own("value", ValueType.choice(Level.class), "NORMAL", "Who is refused first.");

  public static final PriorityKind KIND = new PriorityKind();

  private PriorityKind() {
    super("Priority", VALUE);
  }

  @Override
  public boolean appliesTo(TargetKind kind) {
    return kind == TargetKind.METHOD || kind == TargetKind.ROUTE;
  }

  /** The priority of a method's calls, unless a parameter gives another. */
  static Level levelOf(ChainBuilder chain) {
    Attributes guard = chain.guard(KIND);
    return guard == null ? Level.NORMAL : guard.get(VALUE);
  }

  /** The message of a refusal that leaves room for others. */
  static String shedMessage(ChainBuilder chain) {
    return chain.target().name() + " was shed to leave room for calls of higher priority";
  }

  /** A parameter gives a guarded method a priority too, with no annotation. */
  @Override
  public void installAll(List<Attributes> guards, ChainBuilder chain) {
    boolean byParameter = chain.links().priorityParameter() >= 0;
    if (!guards.isEmpty() || (byParameter && chain.hasGuardOtherThan(ObservedKind.KIND))) {
      chain.add(new Shedder(chain, byParameter));
    }
  }

  private static final class Shedder extends Guard {
    private final Switchboard switchboard;
    private final Level level;
    private final boolean byParameter;
    private final Refusal shed;

    Shedder(ChainBuilder chain, boolean byParameter) {
      this.switchboard = chain.service(Switchboard.class);
      this.level = levelOf(chain);
      this.byParameter = byParameter;
      this.shed = new Refusal(Outcome.SHED, shedMessage(chain), 0);
    }

    @Override
    public Decision enter(@Nullable Invocation invocation, long now) {
      return switchboard.sheds(invocation == null ? level : invocation.level(level))
          ? shed
          : Permit.FREE;
    }

    @Override
    public boolean readsArguments() {
      return byParameter;
    }
  }
}
