package dev.fusebox.integrations.hook;

import org.jspecify.annotations.Nullable;

/**
 * Runs before a hooked method. Whatever a handler throws is its own failure: it is reported once,
 * and the call goes on. To make the call fail, return {@link Answer#throwing}.
 */
@FunctionalInterface
public interface Handler {
  /**
   * Starts a call.
   *
   * @param self the receiver, or the class for a static method
   * @param args the arguments, any of which may be null; the body sees changes to the array
   * @return null to leave the call alone, an {@link Answer} to give in place of running the body,
   *     or any other {@link Exit} to run after the body
   */
  @Nullable Exit enter(Object self, Object[] args) throws Throwable;
}
