package dev.fusebox.agent.engine.family;

import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.bridge.Ticket;
import dev.fusebox.core.scope.Scope;
import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a method's site to skip the guards for some calls: those that an override or a proxy guards
 * already, and those on a mock. A method is wrapped only once that can happen, so other methods pay
 * nothing.
 *
 * <p>A proxy may answer a call itself, as Feign's does, or pass it to a class that implements the
 * same method; and a decorator may pass its call to a proxy. That cannot be known beforehand, so
 * the outer method guards the call, and leaves a mark on the thread while its body runs. The first
 * relative to find the mark lets the call through. A second call from the same body is a new one.
 */
final class ScreenedSite extends Bridge {
  private final Bridge site;
  private final FamilyMember member;
  private volatile boolean hasHadCalls;

  ScreenedSite(Bridge site, FamilyMember member) {
    this.site = site;
    this.member = member;
  }

  @Override
  public long now() {
    return site.now();
  }

  /** Whether any call has been its own. */
  boolean hasHadCalls() {
    return hasHadCalls;
  }

  @Override
  protected @Nullable Ticket admit(@Nullable Object self, long now) {
    return null;
  }

  @Override
  protected Ticket admit(Lookup caller, @Nullable Object self, @Nullable Object[] args, long now) {
    if (isLeftAlone(caller.lookupClass(), self)) {
      return Ticket.UNGUARDED;
    }
    FamilyMember.Unusable unusable = self == null ? null : member.unusableOn(self);
    if (unusable != null) {
      if (unusable.failure() != null) {
        throw new IllegalStateException(unusable.failure());
      }
      return Ticket.UNGUARDED;
    }
    Mark outer = Scope.find(Mark.class);
    if (outer != null && !outer.taken && outer.member.sharesCallsWith(member)) {
      outer.taken = true;
      if (outer.member.standsFor(member)) {
        return new Marking(Ticket.UNGUARDED);
      }
    }
    Ticket ticket = site.enter(self, now);
    return new Marking(ticket != null ? ticket : site.begin(caller, self, args, now));
  }

  private boolean isLeftAlone(Class<?> holder, @Nullable Object self) {
    if (self == null || !member.candidate.isProxy()) {
      return member.isMockable() && TestDoubles.isInlineMock(holder, self);
    }
    if (TestDoubles.isProxyMock(self)) {
      return true;
    }
    boolean mayForward = member.hasClassRelative();
    Class<?> target = mayForward ? SpringProxies.targetOf(self) : null;
    if (target != null && member.isGuardedIn(target)) {
      return true;
    }
    if (!hasHadCalls) {
      hasHadCalls = true;
    }
    // An interface's annotation may be usable only in a class, which has the fallback.
    return mayForward && !member.isUsable();
  }

  /** Says that the body of a method is running on this thread, and has been guarded. */
  private static final class Mark extends Scope {
    final FamilyMember member;
    boolean taken;

    Mark(FamilyMember member) {
      this.member = member;
    }
  }

  /**
   * Keeps a mark on the thread for one run of the body, and otherwise acts as the site's ticket.
   */
  private final class Marking extends Ticket {
    private final Ticket ticket;
    private final Mark mark = new Mark(member);

    Marking(Ticket ticket) {
      super(ticket.skips);
      this.ticket = ticket;
      if (!skips) {
        mark.open();
      }
    }

    @Override
    protected boolean returned(long start) {
      mark.close();
      return ticket.exit(start);
    }

    @Override
    protected @Nullable Object answer(
        long start,
        Lookup caller,
        @Nullable Object self,
        @Nullable Object[] args,
        @Nullable Object returned,
        @Nullable Throwable thrown)
        throws Throwable {
      mark.close();
      Object answer = ticket.settle(start, caller, self, args, returned, thrown);
      return answer instanceof Ticket again ? new Marking(again) : answer;
    }
  }
}
