package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.time.Timer;

/** What all sites share. */
public record Surroundings(Timer timer, GuardStore guards, Host host, GivenUp givenUp) {
  public Surroundings(Timer timer, GuardStore guards, Host host) {
    this(timer, guards, host, new GivenUp());
  }

  /** What the pipeline needs from class loaders. */
  public interface Host {
    /** Keeps an object for as long as a class lives, or until the agent detaches. */
    void keep(Class<?> owner, Object value);

    /** The support for {@code Mono} or {@code Flux}, in the application's own copy of Reactor. */
    AsyncType reactor(Class<?> publisherType) throws ReflectiveOperationException;
  }
}
