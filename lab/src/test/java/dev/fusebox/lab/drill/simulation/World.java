package dev.fusebox.lab.drill.simulation;

import dev.fusebox.control.Instance;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.DrillRunner;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.engine.Time;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.load.LoadResult;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** A clock and a load generator in one, on which minutes of a drill pass in milliseconds. */
public final class World implements Time, Load {
  private record Due(long at, long order, Runnable action) {}

  private final PriorityQueue<Due> agenda =
      new PriorityQueue<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::order));
  private final List<Service> services = new ArrayList<>();
  private final List<String> progress = new ArrayList<>();
  private long now;
  private long order;
  private long generation;
  private long lastDue = Long.MIN_VALUE / 2;
  private long turn;

  /** How late the generator sends each request. */
  public LongSupplier lag = () -> 0;

  /** Adds an instance, whose one method has these settings, such as {@code timeout.value=1s}. */
  public Service service(String... settings) {
    Service service = new Service(this, settings);
    services.add(service);
    return service;
  }

  /**
   * Plays a script against all instances. A URL's port, from 1, chooses the one that gets a
   * request.
   */
  public DrillResult play(Script script) {
    Map<String, Instance> members = new LinkedHashMap<>();
    services.forEach(service -> members.put("shop-" + (members.size() + 1), service.agent));
    try (Fleet fleet = Fleet.of(members)) {
      return new DrillRunner(script, progress::add)
          .play(services.size() == 1 ? services.get(0).agent : fleet, this, this);
    }
  }

  /**
   * Plays a ready-made drill with one URL for each instance, and options such as {@code rate=5/s}.
   */
  public DrillResult drill(String kind, String... options) {
    return play(
        order(kind, IntStream.rangeClosed(1, services.size()).boxed().toList(), options).script());
  }

  public static DrillOrder order(String kind, List<Integer> ports, String... options) {
    return order(kind, Service.METHOD, ports, options);
  }

  public static DrillOrder order(
      String kind, String target, List<Integer> ports, String... options) {
    List<String> urls = ports.stream().map(port -> "http://localhost:" + port + "/").toList();
    return new DrillOrder(kind, target, urls, null, null, null, pairs(options), null);
  }

  public static List<String> ids(DrillResult result, Criterion.Status status) {
    return result.criteria(status).stream().map(Criterion::id).toList();
  }

  static Map<String, String> pairs(String... assignments) {
    Map<String, String> pairs = new LinkedHashMap<>();
    Arrays.stream(assignments)
        .map(text -> text.split("=", 2))
        .forEach(sides -> pairs.put(sides[0], sides[1]));
    return pairs;
  }

  public void after(double seconds, Runnable action) {
    agenda.add(new Due(now + Math.round(seconds * 1e9), order++, action));
  }

  /** Traffic that the drill does not send. Each of its calls has another key. */
  public void others(Service service, double perSecond) {
    service.serve(Map.of(), (status, outcome) -> {});
    after(1 / perSecond, () -> others(service, perSecond));
  }

  /** The lines with which the drills told of their progress. */
  public List<String> progress() {
    return progress;
  }

  public double seconds() {
    return now / 1e9;
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public void sleep(long nanos) {
    long end = now + Math.max(0, nanos);
    while (!agenda.isEmpty() && agenda.peek().at <= end) {
      Due next = agenda.remove();
      now = Math.max(now, next.at);
      next.action.run();
    }
    now = Math.max(now, end);
  }

  @Override
  public void offer(
      List<LoadRequest> requests, double perSecond, Duration timeout, Listener listener) {
    long mine = ++generation;
    after(
        Math.max(0, 1 / perSecond - (now - lastDue) / 1e9),
        () -> send(mine, 0, requests, perSecond, listener));
  }

  private void send(
      long mine, long index, List<LoadRequest> requests, double perSecond, Listener listener) {
    if (mine != generation || index >= listener.mostRequests()) {
      return;
    }
    LoadRequest request = requests.get((int) (index % requests.size()));
    int url = (int) (turn++ % request.urls().size());
    long due = now;
    long late = lag.getAsLong();
    lastDue = now;
    listener.sent(request, late);
    services
        .get(URI.create(request.urls().get(url)).getPort() - 1)
        .serve(
            request.headers(),
            (status, outcome) -> {
              String body = "degraded".equals(outcome) ? "no points" : "120 points";
              listener.answered(
                  new LoadResult(
                      request,
                      index,
                      url,
                      now - due + late,
                      late,
                      status,
                      name -> name.equals(ClientOutcome.HEADER) ? outcome : null,
                      body,
                      null));
            });
    after(1 / perSecond, () -> send(mine, index + 1, requests, perSecond, listener));
  }

  @Override
  public void hold() {
    generation++;
  }

  @Override
  public void close() {}
}
