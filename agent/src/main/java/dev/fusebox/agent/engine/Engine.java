package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.classes.LoadedClasses;
import dev.fusebox.agent.weave.ReturnTypes;
import dev.fusebox.control.Event;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.core.context.SpanEvent;
import dev.fusebox.core.fault.Faults;
import dev.fusebox.core.gate.Gates;
import dev.fusebox.core.guard.switchable.Switchboard;
import dev.fusebox.core.kind.GuardStore;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.site.LingeringSlots;
import dev.fusebox.core.site.Surroundings;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.time.SystemTimer;
import dev.fusebox.integrations.monitoring.MeterExport;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Creates and connects the agent's parts inside the application: weaving, settings, faults and
 * metrics. The dashboard is started separately.
 */
public final class Engine implements AutoCloseable {
  private static final int MAX_HOOK_PROBLEMS = 100;

  final EngineOptions options;
  final SystemTimer timer = new SystemTimer();
  final EventLog events = new EventLog();
  final Set<Problem> hookProblems = ConcurrentHashMap.newKeySet();
  final Faults faults;
  final Switchboard switchboard;
  final Targets targets;
  final RedisSharing sharing;
  final GuardStore guards;
  final Gates gates;
  final WovenMethods methods;
  final MethodSearch search;
  final ShortNameSearch shortNames;
  final SettingsStore settings;
  final ExpectedMethods expected;
  final Hooks hooks;

  private final LoadedClasses loaded;
  private final Weaving weaving;
  private final @Nullable MeterExport meters;
  private final Instance instance = new LocalInstance(this);
  final List<Ticker> tickers = new ArrayList<>(List.of(new HistoryTicker(), new UpkeepTicker()));

  private Engine(Instrumentation instrumentation, EngineOptions options) {
    this.options = options;
    Wiring wiring = new Wiring();
    try {
      sharing = new RedisSharing(options.redis(), timer, events);
    } catch (IllegalArgumentException badUrl) {
      timer.close();
      throw badUrl;
    }
    faults = new Faults(timer, events, wiring);
    switchboard = new Switchboard(timer, events, faults.testers());
    targets = new Targets(timer, faults);
    LingeringSlots lingeringSlots = new LingeringSlots();
    guards = new GuardStore(timer, events, switchboard, sharing, lingeringSlots);
    gates = new Gates(guards, wiring, wiring);
    targets.listen(gates);
    loaded = new LoadedClasses(instrumentation);
    methods =
        new WovenMethods(
            new Surroundings(timer, wiring, lingeringSlots),
            guards,
            new MethodTargets(targets, timer),
            new Configurer(events, !options.attached(), wiring));
    SpanEvent.enable(options.spans());
    meters = options.meters() ? new MeterExport(instance, timer, wiring) : null;
    hooks = new Hooks(instrumentation, targets, events, gates, meters, timer, wiring);
    weaving = new Weaving(instrumentation, loaded, methods, hooks.installation());
    search = new MethodSearch(loaded);
    shortNames = new ShortNameSearch(loaded, search);
    expected = new ExpectedMethods(methods, targets, switchboard);
    settings = new SettingsStore(methods, weaving, gates, search, switchboard, events, timer);
  }

  /**
   * Weaves what is loaded, and from now on what loads.
   *
   * @throws IllegalArgumentException if the config file or the Redis URL cannot be used
   */
  public static Engine start(Instrumentation instrumentation, EngineOptions options) {
    Engine engine = new Engine(instrumentation, options);
    try {
      Path file = options.config();
      if (file != null) {
        ConfigReloader config =
            new ConfigReloader(file, engine.settings, engine.shortNames, engine.events);
        engine.tickers.add(config);
        config.load();
      }
      engine.weaving.start();
    } catch (RuntimeException | Error e) {
      engine.close();
      throw e;
    }
    for (Ticker ticker : engine.tickers) {
      ticker.start();
    }
    return engine;
  }

  public Instance instance() {
    return instance;
  }

  /** Ends every fault, restores every class and lets every thread end. Calls in flight finish. */
  @Override
  public void close() {
    tickers.forEach(Ticker::stop);
    faults.close();
    if (meters != null) {
      meters.close();
    }
    weaving.close();
    sharing.close();
    timer.close();
  }

  /** Has a thread to itself, so that weaving and sweeping never put a step of history late. */
  private final class HistoryTicker extends Ticker {
    HistoryTicker() {
      super("history", events);
    }

    @Override
    void tick(long turn, long now) {
      targets.tick(now);
    }
  }

  private final class UpkeepTicker extends Ticker {
    UpkeepTicker() {
      super("upkeep", events);
    }

    @Override
    void tick(long turn, long now) {
      settings.endExpired(now);
      faults.tick(now);
      switchboard.tick(now);
      weaving.hookMissedClasses();
      if (turn % 10 == 0) {
        guards.sweep(now);
        faults.testers().sweep(now);
        methods.sweep(now);
      }
    }
  }

  /** What the parts ask of each other. It is one class, since each lambda costs start-up time. */
  private final class Wiring implements Faults.Host, Surroundings.Host, Consumer<String>, Runnable {
    @Override
    public Iterable<ClassLoader> loaders() {
      return loaded.loaders();
    }

    @Override
    public void faultsChanged() {
      weaving.setFaults(faults::patterns);
    }

    @Override
    public void keep(Class<?> owner, Object value) {
      hooks.installation().anchors().keep(owner, value);
    }

    @Override
    public Object of(Class<?> publisherType) throws ReflectiveOperationException {
      return hooks
          .installation()
          .librarySide()
          .load(publisherType, ReturnTypes.adapterOf(publisherType))
          .getConstructor()
          .newInstance();
    }

    /** A hook has a problem. */
    @Override
    public void accept(String message) {
      if (hookProblems.size() < MAX_HOOK_PROBLEMS
          && hookProblems.add(new Problem(Problem.Kind.HOOK, "client hooks", message))) {
        events.add(null, Event.Type.PROBLEM, message);
      }
    }

    /** A timeout is in force. */
    @Override
    public void run() {
      hooks.needDeadlines();
    }
  }
}
