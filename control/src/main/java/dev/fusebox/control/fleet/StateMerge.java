package dev.fusebox.control.fleet;

import dev.fusebox.control.Fault;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.Setting;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Merges the live state of a fleet's members, such as their faults, so that whatever is in force on
 * any of them shows.
 */
final class StateMerge {
  private StateMerge() {}

  static Status status(
      List<Status.Member> members, long startedAt, long stopAlls, boolean faultsAllowed) {
    List<Status> up =
        members.stream()
            .filter(member -> member.error() == null)
            .map(Status.Member::status)
            .filter(Objects::nonNull)
            .toList();
    return new Status(
        ProcessHandle.current().pid(),
        up.isEmpty() ? "fleet" : distinct(up, Status::name),
        distinct(up, Status::version),
        startedAt,
        faultsAllowed && (up.isEmpty() || up.stream().anyMatch(Status::faultsAllowed)),
        up.stream().flatMap(status -> status.problems().stream()).distinct().toList(),
        up.stream().flatMap(status -> status.notHooked().stream()).distinct().toList(),
        up.stream()
            .map(Status::redis)
            .max(Comparator.comparing(Status.Redis::mode))
            .orElse(Status.Redis.NONE),
        stopAlls,
        members);
  }

  /** One fault for each id, with the hits of all and the members that hold it. */
  static List<Fault> faults(Map<String, List<Fault>> byMember) {
    Map<String, Fault> merged = new HashMap<>();
    byMember.forEach(
        (member, faults) ->
            faults.forEach(
                fault ->
                    merged.merge(
                        fault.id(),
                        new Fault(
                            fault.id(),
                            fault.spec(),
                            fault.hits(),
                            fault.matched(),
                            fault.startedAt(),
                            fault.remainingMillis(),
                            fault.endedAt(),
                            List.of(member)),
                        StateMerge::plus)));
    return merged.values().stream()
        .sorted(Comparator.comparingLong(Fault::startedAt).thenComparing(Fault::id))
        .toList();
  }

  /** One change for each id, with the members that have it and the longest of their leases. */
  static List<LiveChange> liveChanges(List<LiveChange> ofMembers) {
    Map<String, LiveChange> merged = new LinkedHashMap<>();
    ofMembers.forEach(change -> merged.merge(change.id(), change, StateMerge::both));
    return merged.values().stream().sorted(Comparator.comparing(LiveChange::kind)).toList();
  }

  private static LiveChange both(LiveChange a, LiveChange b) {
    Long left = a.remainingMillis();
    if (left != null && b.remainingMillis() != null) {
      left = Math.max(left, b.remainingMillis());
    }
    return new LiveChange(
        a.id(),
        a.kind(),
        a.subject(),
        a.key(),
        a.value(),
        left,
        a.note(),
        a.whenHeader(),
        a.fault() == null || b.fault() == null ? null : plus(a.fault(), b.fault()),
        union(a.instances(), b.instances()));
  }

  /** One row for each distinct value, so a key on which members disagree has several. */
  static List<Setting> settings(Collection<List<Setting>> byMember) {
    Map<List<Object>, Setting> merged = new LinkedHashMap<>();
    byMember.stream()
        .flatMap(List::stream)
        .forEach(
            setting ->
                merged.putIfAbsent(
                    List.of(
                        setting.target(),
                        setting.key(),
                        setting.value(),
                        setting.source(),
                        setting.remainingMillis() == null),
                    setting));
    return List.copyOf(merged.values());
  }

  /**
   * One file if the members' settings agree; otherwise a YAML document for each group that does.
   * Each has the comments of all its members.
   */
  static String export(Map<String, String> byMember) {
    Map<List<String>, List<String>> groups = new LinkedHashMap<>();
    byMember.forEach(
        (member, yaml) ->
            groups
                .computeIfAbsent(
                    yaml.lines().filter(line -> !line.startsWith("#")).toList(),
                    unused -> new ArrayList<>())
                .add(member));
    StringJoiner documents = new StringJoiner("---\n");
    groups.forEach(
        (settings, members) -> {
          List<String> lines = new ArrayList<>();
          if (groups.size() > 1) {
            lines.add("# " + String.join(", ", members));
          }
          members.stream()
              .flatMap(member -> byMember.getOrDefault(member, "").lines())
              .filter(line -> line.startsWith("#"))
              .distinct()
              .forEach(lines::add);
          lines.addAll(settings);
          documents.add(String.join("\n", lines) + "\n");
        });
    return documents.toString();
  }

  static Switches switches(Collection<Switches> byMember) {
    Map<String, Switches.Feature> features = new TreeMap<>();
    byMember.stream()
        .flatMap(switches -> switches.features().stream())
        .forEach(
            feature ->
                features.merge(feature.name(), feature, (a, b) -> a.on() && !b.on() ? b : a));
    Switches.Shedding heaviest =
        byMember.stream()
            .map(Switches::shedding)
            .filter(Objects::nonNull)
            .max(
                Comparator.comparing(Switches.Shedding::level)
                    .thenComparingInt(Switches.Shedding::percent))
            .orElse(null);
    return new Switches(List.copyOf(features.values()), heaviest, held(byMember));
  }

  private static List<Switches.Held> held(Collection<Switches> byMember) {
    return byMember.stream()
        .flatMap(switches -> switches.held().stream())
        .map(Switches.Held::header)
        .distinct()
        .map(
            header -> {
              Switches own = switches(byMember.stream().map(each -> each.heldTo(header)).toList());
              return new Switches.Held(header, own.features(), own.shedding());
            })
        .toList();
  }

  private static Fault plus(Fault a, Fault b) {
    Long endedAt =
        a.endedAt() == null || b.endedAt() == null
            ? null
            : Long.valueOf(Math.max(a.endedAt(), b.endedAt()));
    return new Fault(
        a.id(),
        a.spec(),
        a.hits() + b.hits(),
        union(a.matched(), b.matched()),
        Math.min(a.startedAt(), b.startedAt()),
        Math.max(a.remainingMillis(), b.remainingMillis()),
        endedAt,
        union(a.instances(), b.instances()));
  }

  private static List<String> union(List<String> a, List<String> b) {
    return Stream.concat(a.stream(), b.stream()).distinct().toList();
  }

  private static String distinct(List<Status> statuses, Function<Status, String> part) {
    return statuses.stream().map(part).distinct().collect(Collectors.joining(", "));
  }
}
