package dev.fusebox.control.fleet;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Instance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The current members of a fleet. A member that leaves is remembered, so that its return shows as a
 * restart.
 */
final class Roster implements AutoCloseable {
  private static final int DISCOVERY_SECONDS = 2;
  private static final int MAX_REMEMBERED = 2_000;

  private final Map<String, Member> remembered = new HashMap<>();
  private final ScheduledExecutorService discovery =
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads("discovery"));
  private final MergedEvents events;
  private volatile List<Member> members = List.of();

  Roster(MergedEvents events, Map<String, ? extends Instance> first) {
    this.events = events;
    this.members = enrol(first);
  }

  List<Member> members() {
    return members;
  }

  /** Asks who the members are every two seconds, until it is closed. */
  void follow(Supplier<Map<String, ? extends Instance>> discover) {
    Runnable rediscover =
        () -> {
          try {
            update(discover.get());
          } catch (RuntimeException e) {
            // A failed look-up says nothing of the agents. Those that are gone show as down.
          }
        };
    var unused =
        discovery.scheduleWithFixedDelay(
            rediscover, DISCOVERY_SECONDS, DISCOVERY_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    discovery.shutdownNow();
  }

  private synchronized void update(Map<String, ? extends Instance> found) {
    List<Member> before = members;
    List<Member> after = enrol(found);
    before.stream()
        .filter(member -> !after.contains(member))
        .forEach(member -> events.add(member.id(), member.id() + " left the fleet"));
    after.stream()
        .filter(member -> !before.contains(member))
        .forEach(member -> events.add(member.id(), member.id() + " joined the fleet"));
    members = after;
    if (remembered.size() > MAX_REMEMBERED) {
      remembered.keySet().retainAll(found.keySet());
      events.keepOnly(found.keySet());
    }
  }

  /** Counts those who left too, so that the sum does not fall and rise as members come and go. */
  synchronized long stopAlls(Predicate<String> chosen) {
    return remembered.values().stream()
        .filter(member -> chosen.test(member.id()))
        .mapToLong(Member::stopAlls)
        .sum();
  }

  private List<Member> enrol(Map<String, ? extends Instance> found) {
    List<Member> enrolled = new ArrayList<>();
    found.forEach(
        (id, instance) -> {
          Member member = remembered.computeIfAbsent(id, unused -> new Member(id, instance));
          member.reachBy(instance);
          enrolled.add(member);
        });
    return List.copyOf(enrolled);
  }
}
