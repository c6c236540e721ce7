package dev.fusebox.agent.engine;

import dev.fusebox.control.Event;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.core.Log;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.settings.ConfigFile;
import dev.fusebox.core.settings.ConfigWatch;
import dev.fusebox.core.settings.Rule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the config file at the start, and again whenever it changes. It has a thread to itself and
 * reads under no lock, so a file system that hangs holds up no lease and no live change.
 */
final class ConfigReloader extends Ticker {
  private final Path file;
  private final ConfigWatch watch;
  private final SettingsStore settings;
  private final ShortNameSearch shortNames;
  private final EventLog events;
  private boolean hadRules;

  /** Stays set if reading fails for a reason that is not the file's, so it is tried again. */
  private boolean changed;

  private volatile @Nullable Problem brokenFile;

  ConfigReloader(Path file, SettingsStore settings, ShortNameSearch shortNames, EventLog events) {
    super("config", events);
    this.file = file;
    this.watch = new ConfigWatch(file);
    this.settings = settings;
    this.shortNames = shortNames;
    this.events = events;
  }

  /**
   * Reads the file and puts it in force.
   *
   * @throws IllegalArgumentException naming the line and the cause
   */
  void load() {
    List<Rule> rules = hadRules ? ConfigFile.readAgain(file) : ConfigFile.read(file);
    if (rules.isEmpty()) {
      Log.info(file + " holds no setting.");
    }
    settings.setFileRules(Rule.withFullNames(rules, shortNames));
    hadRules = !rules.isEmpty();
  }

  @Override
  void tick(long turn, long now) {
    if (turn % 3 != 0) {
      return;
    }
    changed |= watch.poll();
    if (!changed) {
      return;
    }
    try {
      load();
      brokenFile = null;
      events.add(null, Event.Type.CONFIG, "Loaded " + file + " again.");
    } catch (IllegalArgumentException e) {
      String message = e.getMessage() + "; the last good settings stay in force";
      brokenFile = new Problem(Problem.Kind.CONFIG, file.toString(), message);
      events.add(null, Event.Type.PROBLEM, message);
    }
    changed = false;
  }

  @Override
  List<Problem> problems() {
    List<Problem> problems = new ArrayList<>(super.problems());
    Problem broken = brokenFile;
    if (broken != null) {
      problems.add(broken);
    }
    return problems;
  }
}
