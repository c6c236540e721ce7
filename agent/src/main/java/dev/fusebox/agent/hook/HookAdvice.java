package dev.fusebox.agent.hook;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.fusebox.agent.weave.inline.SiteId;
import dev.fusebox.core.bridge.Bridge;
import net.bytebuddy.asm.Advice;

/** The code that Byte Buddy copies into every hooked method. */
// Assigning to a parameter is how advice changes the method around it.
@SuppressWarnings({"UnusedVariable", "UnusedMethod", "NullAway"})
final class HookAdvice {
  private HookAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
  static boolean enter(
      @SiteId int id,
      @Advice.This(optional = true) Object self,
      @Advice.AllArguments(readOnly = false, typing = DYNAMIC) Object[] arguments,
      @Advice.Local("site") Bridge site,
      @Advice.Local("token") Object token)
      throws Throwable {
    site = Bridge.site(id);
    Object[] copy = arguments;
    token = site.before(self, copy);
    arguments = copy;
    if (token == null) {
      // A body that blocks for hours, as a socket's reader does, must not keep the agent loaded.
      site = null;
      return false;
    }
    return site.replaces(token);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class)
  static void exit(
      @Advice.Local("site") Bridge site,
      @Advice.Local("token") Object token,
      @Advice.Return(readOnly = false, typing = DYNAMIC) Object returned,
      @Advice.Thrown(readOnly = false) Throwable thrown)
      throws Throwable {
    if (token != null) {
      returned = site.after(token, returned, thrown);
      thrown = null;
    }
  }
}
