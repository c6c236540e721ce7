package dev.fusebox.lab.plan.input;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.plan.model.Accesses;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Figure.Unit;
import dev.fusebox.lab.plan.model.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a plan file's tree into a {@link Plan}, refusing what is impossible by its key. */
public final class PlanReader {
  public static final int VERSION = 1;
  static final int MAX_JOBS = 50;

  private static final YamlNode ABSENT = YamlNode.parse("", "plan");
  private static final List<String> MIX_KEYS =
      List.of("reads", "cacheHit", "queriesPerMiss", "accessesPerWrite", "accessesPerRequest");

  private final YamlNode root;
  private final List<Plan.Input> inputs = new ArrayList<>();

  private PlanReader(YamlNode root) {
    this.root = root;
  }

  public static Plan read(YamlNode root, String defaultName) {
    root.checkVersion(VERSION)
        .allowOnly(
            "version",
            "name",
            "fleet",
            "traffic",
            "database",
            "failure",
            "background",
            "storage",
            "autoscaling",
            "targets",
            "scenarios");
    return new PlanReader(root).plan(defaultName);
  }

  private Plan plan(String defaultName) {
    root.require("fleet");
    root.require("traffic");
    Plan.Fleet fleet = fleet();
    PlanSection traffic =
        section(
            "traffic",
            "peak",
            "notCritical",
            "hottestInstance",
            "reads",
            "cacheHit",
            "queriesPerMiss",
            "accessesPerWrite",
            "accessesPerRequest");
    Plan.Traffic load =
        new Plan.Traffic(
            traffic.required("peak", aboveZero(Quantities::rate)),
            traffic.optional("notCritical", PlanReader::part),
            traffic.optional("hottestInstance", aboveZero(Quantities::share)));
    boolean usesDatabase =
        node("database").get("safeRate").isPresent() || MIX_KEYS.stream().anyMatch(traffic::has);
    Plan.Mix mix = usesDatabase ? mix(traffic) : null;
    return new Plan(
        root.get("name").map(YamlNode::text).orElse(defaultName),
        fleet,
        load,
        mix,
        database(fleet),
        failure(fleet, load, mix),
        jobs(),
        node("storage").isNull() ? null : storage(),
        node("autoscaling").isNull() ? null : autoscaling(),
        List.copyOf(inputs));
  }

  private Plan.Fleet fleet() {
    PlanSection fleet =
        section(
            "fleet",
            "zones",
            "instancesPerZone",
            "safeRate",
            "reserve",
            "reserveOnTop",
            "limitFactor",
            "connectionsPerInstance");
    return new Plan.Fleet(
        fleet.required("zones", aboveZero(Quantities::whole)),
        fleet.required("instancesPerZone", aboveZero(Quantities::whole)),
        fleet.required("safeRate", aboveZero(Quantities::rate)),
        fleet.orElse("reserve", PlanReader::part, Figure.NONE),
        fleet.flag("reserveOnTop"),
        fleet.orElse("limitFactor", aboveZero(Quantities::share), Figure.percent(70)),
        fleet.optional("connectionsPerInstance", aboveZero(Quantities::whole)));
  }

  private static Plan.Mix mix(PlanSection traffic) {
    if (!traffic.has("reads") && (traffic.has("cacheHit") || traffic.has("accessesPerWrite"))) {
      throw traffic.error("reads", "'reads' is missing: say what share of requests are reads");
    }
    Plan.Mix mix =
        new Plan.Mix(
            traffic.orElse("reads", Quantities::share, Figure.ALL),
            traffic.orElse("cacheHit", Quantities::share, Figure.NONE),
            traffic.orElse("queriesPerMiss", Quantities::factor, Figure.ONE),
            traffic.orElse("accessesPerWrite", Quantities::factor, Figure.ONE),
            null);
    Figure known = traffic.optional("accessesPerRequest", aboveZero(Quantities::factor));
    if (known == null) {
      return mix;
    }
    Figure modelled = Accesses.of(mix, Figure.ONE, mix.cacheHit()).total();
    if (modelled.isZero()) {
      throw traffic.error(
          "accessesPerRequest", "cannot be above zero when no read or write reaches the database");
    }
    return new Plan.Mix(
        mix.reads(),
        mix.cacheHit(),
        mix.queriesPerMiss(),
        mix.accessesPerWrite(),
        known.over(modelled.as(Unit.COUNT)));
  }

  private Plan.Database database(Plan.Fleet fleet) {
    PlanSection database = section("database", "safeRate", "maxConnections");
    if (database.has("maxConnections") && fleet.connectionsPerInstance() == null) {
      throw database.error("maxConnections", "needs fleet.connectionsPerInstance to judge it by");
    }
    return new Plan.Database(
        database.optional("safeRate", aboveZero(Quantities::rate)),
        database.optional("maxConnections", aboveZero(Quantities::whole)));
  }

  private Plan.Failure failure(Plan.Fleet fleet, Plan.Traffic traffic, Plan.@Nullable Mix mix) {
    Figure warm = mix == null ? Figure.NONE : mix.cacheHit();
    if (node("failure").isNull()) {
      return new Plan.Failure(false, Figure.ZERO, Figure.ONE, warm, Figure.NONE, false);
    }
    PlanSection failure =
        section("failure", "zonesLost", "retryAmplification", "cacheHit", "shed", "jobsOneAtATime");
    Figure lost = failure.orElse("zonesLost", Quantities::whole, Figure.ZERO);
    if (!fleet.zones().exceeds(lost)) {
      throw failure.error(
          "zonesLost", "must be less than fleet.zones (" + fleet.zones() + "), or nothing is left");
    }
    Figure amplification = failure.orElse("retryAmplification", Quantities::factor, Figure.ONE);
    if (Figure.ONE.exceeds(amplification)) {
      throw failure.error("retryAmplification", "must be at least 1; 1.1 means a tenth more");
    }
    if (mix == null && failure.has("cacheHit")) {
      throw failure.error("cacheHit", "needs traffic.reads and traffic.cacheHit to compare with");
    }
    Figure cacheHit = mix == null ? warm : failure.orElse("cacheHit", Quantities::share, warm);
    Figure shed = failure.orElse("shed", PlanReader::part, Figure.NONE);
    Figure notCritical = traffic.notCritical();
    if (notCritical != null && shed.exceeds(notCritical)) {
      throw failure.error("shed", "is more than traffic.notCritical (" + notCritical + ")");
    }
    return new Plan.Failure(
        true, lost, amplification, cacheHit, shed, failure.flag("jobsOneAtATime"));
  }

  private List<Plan.Job> jobs() {
    YamlNode background = node("background");
    if (background.entries().size() > MAX_JOBS) {
      throw background.error("more than " + MAX_JOBS + " jobs");
    }
    List<Plan.Job> jobs = new ArrayList<>();
    for (String name : background.entries().keySet()) {
      YamlNode node = background.require(name);
      if (name.isBlank() || name.contains(".") || name.contains("=")) {
        throw node.error("a job needs a name with no '.' or '=' in it");
      }
      PlanSection job =
          new PlanSection(node, "background." + name, inputs, "app", "database", "takes", "paused");
      if (!job.has("app") && !job.has("database")) {
        throw node.error("give the rate that the job takes of the 'app', the 'database' or both");
      }
      jobs.add(
          new Plan.Job(
              name,
              Objects.requireNonNullElse(job.optional("app", Quantities::rate), Figure.NO_RATE),
              Objects.requireNonNullElse(
                  job.optional("database", Quantities::rate), Figure.NO_RATE),
              job.optional("takes", Quantities::seconds),
              job.flag("paused")));
    }
    return List.copyOf(jobs);
  }

  private Plan.Storage storage() {
    PlanSection storage =
        section(
            "storage",
            "recordsPerDay",
            "recordSize",
            "retention",
            "index",
            "replicas",
            "backups",
            "logs",
            "temporary",
            "capacity");
    return new Plan.Storage(
        storage.required("recordsPerDay", Quantities::count),
        storage.required("recordSize", aboveZero(Quantities::size)),
        storage.required("retention", aboveZero(Quantities::days)),
        storage.orElse("index", Quantities::ratio, Figure.NONE),
        storage.orElse("replicas", aboveZero(Quantities::whole), Figure.ONE),
        storage.optional("backups", Quantities::whole),
        storage.optional("logs", Quantities::size),
        storage.optional("temporary", Quantities::size),
        storage.optional("capacity", aboveZero(Quantities::size)));
  }

  private Plan.Autoscaling autoscaling() {
    PlanSection scaling =
        section("autoscaling", "detect", "provision", "warmUp", "requestDeadline");
    Figure noTime = Figure.of(0, Unit.SECONDS);
    return new Plan.Autoscaling(
        scaling.orElse("detect", Quantities::seconds, noTime),
        scaling.orElse("provision", Quantities::seconds, noTime),
        scaling.orElse("warmUp", Quantities::seconds, noTime),
        scaling.optional("requestDeadline", aboveZero(Quantities::seconds)));
  }

  private YamlNode node(String name) {
    return root.get(name).orElse(ABSENT);
  }

  private PlanSection section(String name, String... keys) {
    return new PlanSection(node(name), name, inputs, keys);
  }

  /** A share that leaves something over. */
  private static Figure part(String text) {
    Figure share = Quantities.share(text);
    if (share.rest().isZero()) {
      throw new IllegalArgumentException("must be less than 100%");
    }
    return share;
  }

  private static Function<String, Figure> aboveZero(Function<String, Figure> parser) {
    return parser.andThen(
        figure -> {
          if (figure.isZero()) {
            throw new IllegalArgumentException("must be above zero");
          }
          return figure;
        });
  }
}
