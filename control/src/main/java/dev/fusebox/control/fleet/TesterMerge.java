package dev.fusebox.control.fleet;

import dev.fusebox.control.Event;
import dev.fusebox.control.Figures;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterStats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One tester's figures, added up over the members of a fleet. */
record TesterMerge(Fleet fleet, TesterHeader header) implements Figures {
  /** One tester for each header. Its latencies are left out, since percentiles cannot be added. */
  static List<TesterStats> testers(Collection<List<TesterStats>> byMember) {
    return byMember.stream()
        .flatMap(List::stream)
        .collect(
            Collectors.groupingBy(TesterStats::header, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(TesterMerge::tester)
        .toList();
  }

  private static TesterStats tester(List<TesterStats> copies) {
    return new TesterStats(
        copies.get(0).header(),
        copies.stream().allMatch(TesterStats::recovering),
        TargetMerge.targets(
            copies.stream()
                .map(copy -> new TargetMerge.MemberTargets(copy.targets(), List.of()))
                .toList()));
  }

  @Override
  public List<TargetStats> targets(String pattern) {
    return TargetMerge.targets(
        ask(own -> new TargetMerge.MemberTargets(own.targets(pattern), own.histograms(pattern)))
            .values());
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return TargetMerge.histograms(ask(own -> own.histograms(pattern)).values());
  }

  /** Each keeps the number that its member gave it, so follow them one member at a time. */
  @Override
  public List<Event> events(long after) {
    List<Event> all = new ArrayList<>();
    ask(own -> own.events(after))
        .forEach(
            (member, events) ->
                events.forEach(
                    e ->
                        all.add(
                            new Event(
                                e.seq(), e.time(), e.target(), e.type(), e.message(), member))));
    all.sort(Comparator.comparingLong(Event::time));
    return all;
  }

  private <T> Map<String, T> ask(Function<Figures, T> question) {
    return fleet.ask(member -> question.apply(member.seenBy(header)));
  }
}
