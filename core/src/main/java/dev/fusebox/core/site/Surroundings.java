package dev.fusebox.core.site;

import dev.fusebox.core.invoke.MemberHandles;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.time.Timer;

/** The agent's services that every woven method's {@link Site} uses. */
public record Surroundings(Timer timer, Host host, LingeringSlots lingeringSlots) {
  /** What sites need from class loaders. */
  public interface Host extends MethodAccess.Anchor, MemberHandles.Adapters {}
}
