package dev.fusebox.agent.client;

import dev.fusebox.agent.hook.Anchors;
import dev.fusebox.agent.hook.HookSet;
import dev.fusebox.agent.hook.Installation;
import dev.fusebox.agent.hook.LibrarySide;
import dev.fusebox.agent.target.Targets;
import dev.fusebox.agent.time.Timer;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** All the agent's hooks, in force from {@link #install} until {@link #close}. */
public final class Hooks implements AutoCloseable {
  private final Installation installation;
  private final Timer timer;
  private final AtomicBoolean socketsLoaded = new AtomicBoolean();

  private Hooks(Installation installation, Timer timer) {
    this.installation = installation;
    this.timer = timer;
  }

  /**
   * Hooks the libraries that are loaded, and from now on those that load.
   *
   * @param problems is told of each library that is left alone, and each hook that fails
   * @param others hooks that are not those of clients
   */
  public static Hooks install(
      Instrumentation instrumentation,
      Targets targets,
      Timer timer,
      Consumer<String> problems,
      List<HookSet> others) {
    List<HookSet> sets = new ArrayList<>(HttpHooks.sets());
    sets.addAll(DataHooks.sets());
    sets.addAll(others);
    List<Object> services = List.of(new ClientCalls(targets, timer), targets, timer);
    Installation installation = new Installation(instrumentation, sets, services, problems);
    installation.start();
    return new Hooks(installation, timer);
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

  public Anchors anchors() {
    return installation.anchors();
  }

  public LibrarySide librarySide() {
    return installation.librarySide();
  }

  @Override
  public void close() {
    installation.close();
  }
}
