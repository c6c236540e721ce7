package dev.fusebox.lab.drill.simulation;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Event;
import dev.fusebox.control.Figures;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.TargetPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The counts and the breaker of all who call a simulated service, or of one tester. */
final class Callers implements Figures {
  final Counters method = new Counters();
  final Counters dependency = new Counters();
  final Counters neighbour = new Counters();
  final Counters route = new Counters();
  final ModelBreaker breaker;
  private final Service service;
  private final List<Event> events = new ArrayList<>();

  Callers(Service service) {
    this.service = service;
    this.breaker = new ModelBreaker(service, this::log);
  }

  void log(Event.Type type) {
    events.add(new Event(events.size() + 1, 0, Service.METHOD, type, "", null));
  }

  @Override
  public List<TargetStats> targets(String pattern) {
    TargetPattern wanted = SimulatedAgent.resolve(pattern);
    List<String> calls = List.of(Service.DEPENDENCY);
    String rate = service.setting("rateLimited.value");
    return Stream.of(
            method.view(
                Service.METHOD,
                service.enforces("circuitBreaker") ? breaker.view() : null,
                rate == null
                    ? List.of()
                    : List.of(new LimiterStats(rate, "", false, null, service.agent.keys, 0)),
                calls,
                service.has(Flaw.FALLBACK_CALLS_DEPENDENCY) ? calls : List.of()),
            dependency.view(Service.DEPENDENCY, null, List.of(), List.of(), List.of()),
            route.view(Service.ROUTE, null, List.of(), List.of(), List.of()),
            neighbour.view(
                Service.NEIGHBOUR,
                null,
                List.of(new LimiterStats(Service.NEIGHBOURS_LIMIT, "", false, null, 0, 0)),
                List.of(),
                List.of()))
        .filter(target -> wanted.matches(target.signature()))
        .toList();
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return SimulatedAgent.matches(pattern).stream()
        .map(
            name -> {
              Counters counters = name.equals(Service.METHOD) ? method : dependency;
              return new Histograms(
                  name,
                  EncodedHistogram.of(counters.ok),
                  EncodedHistogram.of(counters.failed),
                  EncodedHistogram.of(counters.fallback),
                  EncodedHistogram.EMPTY);
            })
        .toList();
  }

  @Override
  public List<Event> events(long after) {
    return List.copyOf(events.subList((int) after, events.size()));
  }
}
