package dev.fusebox.agent.engine;

import dev.fusebox.agent.hook.Installation;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.DataHooks;
import dev.fusebox.integrations.client.DeadlineHooks;
import dev.fusebox.integrations.client.HttpHooks;
import dev.fusebox.integrations.hook.HookSet;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** All the agent's hooks. */
public final class Hooks {
  private final Installation installation;
  private final Timer timer;
  private final AtomicBoolean socketsLoaded = new AtomicBoolean();

  /**
   * Prepares the hooks, which go in as the {@link #installation} is shown classes.
   *
   * @param problems is told of each library that is left alone, and each hook that fails
   * @param others hooks that are not those of clients
   */
  public Hooks(
      Instrumentation instrumentation,
      Targets targets,
      Timer timer,
      Consumer<String> problems,
      List<HookSet> others) {
    List<HookSet> sets = new ArrayList<>(HttpHooks.sets());
    sets.addAll(DataHooks.sets());
    sets.addAll(DeadlineHooks.sets());
    sets.addAll(others);
    List<Object> services = List.of(new ClientCalls(targets, timer), targets, timer);
    this.installation = new Installation(instrumentation, sets, services, problems);
    this.timer = timer;
  }

  /**
   * Has the JDK's sockets loaded, and so hooked, in the background. Otherwise the first call under
   * a timeout would spend its time on that.
   */
  public void needDeadlines() {
    if (socketsLoaded.compareAndSet(false, true)) {
      timer.execute(HttpHooks::loadSocketClasses);
    }
  }

  public Installation installation() {
    return installation;
  }
}
