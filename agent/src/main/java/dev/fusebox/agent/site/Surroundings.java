package dev.fusebox.agent.site;

import dev.fusebox.agent.invoke.Handles;
import dev.fusebox.agent.invoke.MethodAccess;
import dev.fusebox.agent.time.Timer;

/** What all sites share. */
public record Surroundings(Timer timer, Host host, LingeringSlots lingeringSlots) {
  /** What sites need from class loaders. */
  public interface Host extends MethodAccess.Anchor, Handles.Adapters {}
}
