package dev.fusebox.agent.weave.inline;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.bridge.Ticket;
import java.lang.invoke.MethodHandles;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * The code that is inlined around every woven method, whatever its guards, so that settings can
 * change without weaving again. Each mention of {@code args} or {@code returned} boxes them, so
 * they appear only off the path of a call that is admitted and succeeds.
 *
 * <p>Keep it short: it is compiled again for each woven method, and a call of one method among many
 * costs mostly the fetching of that code.
 */
@SuppressWarnings({"unused", "UnusedVariable"}) // Assigning a parameter writes the method's local.
final class GuardAdvice {
  private GuardAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
  static boolean enter(
      @SiteId int id,
      @Advice.This(optional = true) Object self,
      @Advice.AllArguments Object[] args,
      @Advice.Local("ticket") @Nullable Ticket ticket,
      @Advice.Local("start") long start) {
    Bridge site = Bridge.site(id);
    start = site.now();
    ticket = site.enter(self, start);
    if (ticket == null) {
      ticket = site.begin(MethodHandles.lookup(), self, args, start);
    }
    return ticket.skips;
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, repeatOn = Advice.OnNonDefaultValue.class)
  static boolean exit(
      @Advice.This(optional = true) Object self,
      @Advice.AllArguments Object[] args,
      @Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object returned,
      @Advice.Thrown(readOnly = false) @Nullable Throwable thrown,
      @Advice.Local("ticket") Ticket ticket,
      @Advice.Local("start") long start)
      throws Throwable {
    if (thrown == null && ticket.exit(start)) {
      return false;
    }
    Object answer = ticket.settle(start, MethodHandles.lookup(), self, args, returned, thrown);
    if (answer instanceof Ticket again) {
      ticket = again;
      return true;
    }
    returned = answer;
    thrown = null;
    return false;
  }
}
