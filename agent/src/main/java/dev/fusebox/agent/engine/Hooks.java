package dev.fusebox.agent.engine;

import dev.fusebox.agent.hook.Installation;
import dev.fusebox.agent.hook.Integrations;
import dev.fusebox.core.gate.Gates;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.socket.SocketHooks;
import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.HookSet;
import dev.fusebox.integrations.monitoring.MeterExport;
import dev.fusebox.integrations.monitoring.micrometer.MicrometerHooks;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All the agent's hooks. */
public final class Hooks {
  private final Installation installation;
  private final Timer timer;
  private final AtomicBoolean socketsLoaded = new AtomicBoolean();

  /**
   * Prepares the hooks, which go in as the {@link #installation} is shown classes.
   *
   * @param meters null if the application is not to get any
   * @param problems is told of each library that is left alone, and each hook that fails
   */
  public Hooks(
      Instrumentation instrumentation,
      Targets targets,
      EventLog events,
      Gates gates,
      @Nullable MeterExport meters,
      Timer timer,
      Consumer<String> problems) {
    List<Object> services =
        new ArrayList<>(
            List.of(
                new ForeignTargets(targets, events),
                new ClientCalls(targets, gates, timer),
                new Routes(targets, gates, timer),
                targets,
                gates,
                timer));
    List<HookSet> sets = new ArrayList<>(Integrations.hookSets());
    if (meters == null) {
      sets.removeAll(MicrometerHooks.sets());
    } else {
      services.add(meters);
    }
    this.installation = new Installation(instrumentation, sets, services, problems);
    this.timer = timer;
  }

  /**
   * Has the JDK's sockets loaded, and so hooked, in the background. Otherwise the first call under
   * a timeout would spend its time on that.
   */
  public void needDeadlines() {
    if (socketsLoaded.compareAndSet(false, true)) {
      timer.execute(SocketHooks::loadSocketClasses);
    }
  }

  public Installation installation() {
    return installation;
  }
}
