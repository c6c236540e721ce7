package dev.fusebox.lab.audit;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.fleet.Fleet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * The breakers of other libraries, which a tester cannot have its own of. The audit causes only as
 * many failures as they have room for, and makes more room by sending requests that succeed.
 */
final class SharedBreakers {
  /** Enough for the usual three attempts. */
  private static final int WANTED_FAILURES = 3;

  /** Enough to show a retry storm. */
  private static final int MOST_FAILURES = 12;

  private static final int MAX_CLEAN_RUNS = 30;

  private final Instance agents;
  private final Set<String> met = new ConcurrentSkipListSet<>();

  /** The failures that running experiments may still cause. */
  private final Map<String, Integer> reserved = new ConcurrentHashMap<>();

  private final ReentrantLock lock = new ReentrantLock(true);

  /** So many failures, kept for one experiment until it is closed. */
  final class Room implements AutoCloseable {
    private final Set<String> breakers;
    private final int failures;

    private Room(Set<String> breakers, int failures) {
      this.breakers = breakers;
      this.failures = failures;
      breakers.forEach(name -> reserved.merge(name, failures, Integer::sum));
    }

    int failures() {
      return failures;
    }

    @Override
    public void close() {
      breakers.forEach(name -> reserved.merge(name, -failures, Integer::sum));
    }
  }

  SharedBreakers(Instance agents) {
    this.agents = agents;
  }

  /** The names of those that a tester's requests have passed through. */
  List<String> passedBy(TesterHeader tester) {
    List<String> names =
        agents.seenBy(tester).targets("*").stream()
            .filter(target -> target.kind().has(TargetKind.Trait.FOREIGN) && target.calls() > 0)
            .map(TargetStats::name)
            .filter(name -> agents.targets(name).stream().anyMatch(all -> all.breaker() != null))
            .toList();
    met.addAll(names);
    return names;
  }

  /** Reserves up to {@code wanted} failures in each breaker. There may be room for none. */
  Room reserve(Set<String> breakers, int wanted, Runnable sendClean) {
    if (breakers.isEmpty()) {
      return new Room(breakers, wanted);
    }
    lock.lock();
    try {
      int room = room(breakers);
      for (int sent = 0; room < Math.min(wanted, WANTED_FAILURES) && sent < MAX_CLEAN_RUNS; ) {
        if (breakers.stream().anyMatch(name -> reserved.getOrDefault(name, 0) > 0)) {
          Session.pause(100);
        } else if (breakers.stream().allMatch(this::isAtItsRoomiest)) {
          break;
        } else {
          sendClean.run();
          sent++;
        }
        room = room(breakers);
      }
      return new Room(breakers, Math.max(0, Math.min(room, Math.min(wanted, MOST_FAILURES))));
    } finally {
      lock.unlock();
    }
  }

  private boolean isAtItsRoomiest(String name) {
    return windows(name)
        .allMatch(window -> window.failureRate() <= 0 && window.calls() >= window.minCalls());
  }

  private int room(Set<String> breakers) {
    return breakers.stream()
        .mapToInt(name -> room(name) - reserved.getOrDefault(name, 0))
        .min()
        .orElse(0);
  }

  /** A failure may push a success out of the window, so the window is not taken to grow. */
  private int room(String name) {
    List<Setting> settings = agents.settings(name);
    double rate = Math.min(lowest(settings, "failureRate", 100), lowest(settings, "slowRate", 100));
    double count = lowest(settings, "failures", Integer.MAX_VALUE);
    return windows(name)
        .mapToInt(
            window -> {
              double opensAt =
                  Math.min(count, Math.max(window.calls(), window.minCalls()) * rate / 100);
              long failed =
                  Math.round(
                      window.calls()
                          * Math.max(0, Math.max(window.failureRate(), window.slowRate()))
                          / 100);
              return window.state() == BreakerState.CLOSED
                  ? (int) (Math.ceil(opensAt) - 1 - failed)
                  : 0;
            })
        .min()
        .orElse(MOST_FAILURES);
  }

  /** Each member's own, since one experiment's failures may all go to one member. */
  private Stream<BreakerStats> windows(String name) {
    Collection<List<TargetStats>> members =
        agents instanceof Fleet fleet
            ? fleet.ask(member -> member.targets(name)).values()
            : List.of(agents.targets(name));
    return members.stream()
        .flatMap(List::stream)
        .map(TargetStats::breaker)
        .filter(Objects::nonNull);
  }

  private static double lowest(List<Setting> settings, String attribute, double otherwise) {
    return settings.stream()
        .filter(
            setting ->
                setting.key().startsWith("circuitBreaker.")
                    && setting.key().endsWith("." + attribute))
        .mapToDouble(setting -> Double.parseDouble(setting.value()))
        .min()
        .orElse(otherwise);
  }

  /** A sentence for the report, if the audit met any. */
  List<String> notes() {
    return met.isEmpty()
        ? List.of()
        : List.of(
            "These breakers are shared with other traffic, and counted the audit's failures: "
                + String.join(", ", met)
                + ".");
  }
}
