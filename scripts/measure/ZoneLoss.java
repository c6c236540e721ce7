import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fusebox.control.Json;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.SampleShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** For zone-loss: makes the plan's predictions, and then drills three fleets to test them. */
public final class ZoneLoss {
  private static final int CAPACITY = 50;
  private static final int PEAK = 120;
  private static final int LOST_SECONDS = 8;

  /** The requests of the drill's first two phases. The zone is lost after them. */
  private static final int BEFORE_THE_LOSS = 3 * 40 + 3 * PEAK;

  private static final double TOLERANCE = 0.15;

  private static final String PLAN =
      """
      fleet: {zones: 3, instancesPerZone: 1, safeRate: %d/s, reserve: 20%%}
      traffic: {peak: %d/s, notCritical: 67%%}
      failure: {zonesLost: 1}
      autoscaling: {provision: %ds}
      targets:
        critical: com.example.shop.Orders#checkout
        notCritical: com.example.shop.Orders#report
      """
          .formatted(CAPACITY, PEAK, LOST_SECONDS);

  private static final String DRILL =
      """
      name: A zone is lost
      requests:
        - {name: checkout, url: "%1$s/checkout"}
        - {name: report, url: "%1$s/reports", weight: 2}
      timeout: 10s
      phases:
        - {name: warm-up, for: 3s, rate: 40/s}
        - {name: all zones, for: 3s, rate: %2$d/s}
        - name: one zone lost
          for: %3$ds
          rate: %2$d/s
          expect:
            - {request: checkout, normal: at least 99%%, p99: under 500ms}
      """;

  private static final String NO_LIMITS =
      """
      targets:
        com.example.shop.Orders#checkout: {rateLimited: {enabled: false}}
        com.example.shop.Orders#report: {rateLimited: {enabled: false}}
      """;

  private final Path work;
  private boolean allMatch = true;

  private ZoneLoss(Path work) {
    this.work = work;
  }

  public static void main(String[] args) throws IOException {
    ZoneLoss check = new ZoneLoss(Path.of(args[0]));
    check.run();
    System.exit(check.allMatch ? 0 : 1);
  }

  private void run() throws IOException {
    JsonNode plan = plan();
    System.out.println("| fleet | | predicted | measured | |\n|---|---|--:|--:|---|");

    String fleet = "3 shops, no limits";
    JsonNode drill = drill(1, NO_LIMITS);
    survives(fleet, plan.get("holds").asBoolean(), drill);
    near(
        fleet,
        "requests piled up",
        plan.at("/autoscaling/backlog").asDouble(),
        drill.get("piledUp").asDouble());

    fleet = "3 shops, the plan's settings";
    drill = drill(1, plan.at("/settings/config").asText());
    double admitted = plan.at("/settings/admittedInFailure").asDouble();
    survives(
        fleet,
        PEAK / 3.0 <= admitted && admitted <= plan.at("/failure/capacity").asDouble(),
        drill);
    near(fleet, "served a second", admitted, served(drill));

    int perZone = plan.at("/recommended/instancesPerZone").asInt();
    fleet = 3 * perZone + " shops as recommended, no limits";
    drill = drill(perZone, NO_LIMITS);
    survives(
        fleet, plan("--set=fleet.instancesPerZone=" + perZone).get("holds").asBoolean(), drill);
    near(fleet, "served a second", PEAK, served(drill));
  }

  private JsonNode plan(String... flags) throws IOException {
    Path file = Files.writeString(work.resolve("plan.yaml"), PLAN);
    List<String> command = new ArrayList<>(List.of("plan", file.toString()));
    command.addAll(List.of(flags));
    return json(command);
  }

  /** Starts three zones of shops, and kills the first zone as the drill's last phase begins. */
  private JsonNode drill(int perZone, String config) throws IOException {
    Path configFile = Files.writeString(work.resolve("fusebox.yaml"), config);
    List<SampleShop> shops = new ArrayList<>();
    try {
      for (int i = 0; i < 3 * perZone; i++) {
        shops.add(
            SampleShop.start(
                jvm -> jvm.flags("-Dshop.capacity=" + CAPACITY).option("config", configFile)));
      }
      List<String> command =
          new ArrayList<>(List.of("drill", work.resolve("drill.yaml").toString()));
      for (SampleShop survivor : shops.subList(perZone, shops.size())) {
        command.add("--agent=" + survivor.app().instanceFile().link());
      }
      Runnable loseZone = () -> shops.subList(0, perZone).forEach(shop -> shop.app().kill());
      try (Balancer balancer =
          new Balancer(
              shops.stream().map(shop -> shop.url("")).toList(),
              request -> {
                if (request == BEFORE_THE_LOSS) {
                  loseZone.run();
                }
              })) {
        Files.writeString(
            work.resolve("drill.yaml"), DRILL.formatted(balancer.url(), PEAK, LOST_SECONDS));
        ObjectNode report = (ObjectNode) json(command);
        return report.put("piledUp", balancer.mostWaiting());
      }
    } finally {
      shops.forEach(SampleShop::close);
    }
  }

  private JsonNode json(List<String> command) throws IOException {
    command.add("--json");
    Cli.Result result =
        Cli.finish(Cli.command(work, command.toArray(String[]::new)).directory(work));
    if (result.status() > 1) {
      throw new IllegalStateException("could not run: " + result.err());
    }
    return Json.mapper().readTree(result.out());
  }

  private static double served(JsonNode drill) {
    JsonNode phase = drill.at("/phases/2");
    return phase.at("/answers/normal").asDouble() / phase.get("seconds").asDouble();
  }

  private void survives(String fleet, boolean predicted, JsonNode drill) {
    boolean passed = drill.get("verdict").asText().equals("passed");
    row(
        fleet,
        "checkouts survive",
        predicted ? "yes" : "no",
        passed ? "yes" : "no",
        predicted == passed);
  }

  private void near(String fleet, String what, double predicted, double measured) {
    boolean matches = Math.abs(measured - predicted) <= TOLERANCE * predicted;
    row(fleet, what, "%,.0f".formatted(predicted), "%,.0f".formatted(measured), matches);
  }

  private void row(String fleet, String what, String predicted, String measured, boolean matches) {
    allMatch &= matches;
    System.out.printf(
        "| %s | %s | %s | %s | %s |%n",
        fleet, what, predicted, measured, matches ? "matches" : "DIFFERS");
  }
}
