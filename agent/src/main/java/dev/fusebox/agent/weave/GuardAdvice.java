package dev.fusebox.agent.weave;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.fusebox.agent.bridge.Bridge;
import java.lang.invoke.MethodHandles;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * The code that is inlined around every woven method, whatever its guards, so that settings can
 * change without weaving again. Each mention of {@code args} or {@code returned} boxes them, so
 * they appear only off the path of a call that is admitted and succeeds.
 */
@SuppressWarnings({"unused", "UnusedVariable"}) // Assigning a parameter writes the method's local.
final class GuardAdvice {
  private GuardAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
  static boolean enter(
      @SiteId int id,
      @Advice.This(optional = true) Object self,
      @Advice.AllArguments Object[] args,
      @Advice.Local("site") Bridge site,
      @Advice.Local("ticket") @Nullable Object ticket,
      @Advice.Local("start") long start) {
    site = Bridge.site(id);
    start = site.now();
    ticket = site.enter(self, start);
    if (ticket == null) {
      ticket = site.begin(MethodHandles.lookup(), self, args, start);
    }
    return site.skips(ticket);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, repeatOn = Advice.OnNonDefaultValue.class)
  static boolean exit(
      @Advice.This(optional = true) Object self,
      @Advice.AllArguments Object[] args,
      @Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object returned,
      @Advice.Thrown(readOnly = false) @Nullable Throwable thrown,
      @Advice.Local("site") Bridge site,
      @Advice.Local("ticket") Object ticket,
      @Advice.Local("start") long start)
      throws Throwable {
    if (thrown == null && site.exit(ticket, start)) {
      return false;
    }
    ticket = site.settle(ticket, start, MethodHandles.lookup(), self, args, returned, thrown);
    if (site.repeats(ticket)) {
      return true;
    }
    returned = site.result(ticket, returned, thrown);
    thrown = null;
    return false;
  }
}
