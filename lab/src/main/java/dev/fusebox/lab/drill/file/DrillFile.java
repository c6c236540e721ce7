package dev.fusebox.lab.drill.file;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Rate;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.drill.engine.Condition;
import dev.fusebox.lab.drill.engine.DrillPhase;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads a drill file. Every mistake is an {@link IllegalArgumentException} that names its line. */
public final class DrillFile {
  public static final List<String> KEYS =
      List.of(
          "version",
          "name",
          "description",
          "requests",
          "rate",
          "timeout",
          "faults",
          "switches",
          "shed",
          "settings",
          "abort",
          "phases");
  static final List<String> PHASE_KEYS =
      List.of(
          "name",
          "for",
          "rate",
          "requests",
          "faults",
          "switches",
          "shed",
          "settings",
          "until",
          "expect");

  private static final int VERSION = 1;
  private static final int MAX_PHASES = 100;
  private static final Duration LONGEST = Duration.ofHours(6);
  private static final Duration SHORTEST = Duration.ofMillis(100);

  private final YamlNode root;
  private final Environment environment;
  private final ConditionReader conditions;
  private final Map<String, RequestReader.Named> requests;

  private DrillFile(YamlNode root, Map<String, String> variables) {
    this.root = root.checkVersion(VERSION).allowOnly(KEYS);
    this.environment = new Environment(variables);
    this.conditions = new ConditionReader(environment);
    this.requests = root.get("requests").map(new RequestReader(environment)::read).orElse(Map.of());
  }

  /**
   * Reads a file.
   *
   * @param variables what {@code ${NAME}} may stand for: usually the environment
   */
  public static Script read(Path file, Map<String, String> variables) {
    YamlNode root = YamlNode.read(file);
    return read(root, String.valueOf(file.getFileName()), variables);
  }

  static Script read(YamlNode root, String defaultName, Map<String, String> variables) {
    return new DrillFile(root, variables).script(defaultName);
  }

  private Script script(String defaultName) {
    List<PlannedPhase> phases = phases(root.require("phases"));
    List<String> scenario = new ArrayList<>();
    root.get("description").ifPresent(text -> scenario.add(text.text().strip()));
    requests.forEach(
        (name, request) ->
            scenario.add("Request " + Names.quote(name) + ": " + request.shown() + "."));
    if (requests.isEmpty()) {
      scenario.add("The traffic comes from elsewhere.");
    }
    return new FileDrill(
        root.get("name").map(name -> name.text().strip()).orElse(defaultName),
        scenario,
        root.get("timeout").map(this::length).orElse(DrillPhase.DEFAULT_TIMEOUT),
        phases,
        expectations(root, "abort", Expectation.Use.ABORT, requests.keySet()));
  }

  private List<PlannedPhase> phases(YamlNode list) {
    if (list.items().isEmpty() || list.items().size() > MAX_PHASES) {
      throw list.error("a drill has from 1 to " + MAX_PHASES + " phases");
    }
    List<Condition> standing = conditions.read(root);
    List<PlannedPhase> phases = new ArrayList<>();
    for (YamlNode node : list.items()) {
      PlannedPhase phase = phase(node.allowOnly(PHASE_KEYS), phases.size() + 1, standing);
      if (phases.stream().anyMatch(other -> other.name().equals(phase.name()))) {
        throw node.error("two phases are named " + Names.quote(phase.name()));
      }
      phases.add(phase);
    }
    if (phases.stream()
            .map(PlannedPhase::length)
            .reduce(Duration.ZERO, Duration::plus)
            .compareTo(LONGEST)
        > 0) {
      throw list.error("the phases last more than 6h in all");
    }
    if (phases.stream()
        .allMatch(phase -> phase.expectations().isEmpty() && phase.until().isEmpty())) {
      throw list.error(
          "no phase expects anything, so the drill could prove nothing; add 'expect' to one");
    }
    return phases;
  }

  private PlannedPhase phase(YamlNode node, int number, List<Condition> standing) {
    Optional<YamlNode> rateNode = node.get("rate").or(() -> root.get("rate"));
    if (rateNode.isEmpty() && !requests.isEmpty()) {
      throw node.error(
          "'rate' is missing; give one here or for the whole drill, or 0 to send nothing");
    }
    double rate = rateNode.map(value -> environment.read(value, DrillFile::rate)).orElse(0.0);
    if (rate > 0 && requests.isEmpty()) {
      throw rateNode.orElseThrow().error("there are no requests to send at this rate");
    }
    List<LoadRequest> all = requests.values().stream().map(RequestReader.Named::request).toList();
    List<LoadRequest> sent =
        rate == 0 ? List.of() : node.get("requests").map(this::chosen).orElse(all);
    List<String> names = sent.stream().map(LoadRequest::name).toList();
    return new PlannedPhase(
        node.get("name").map(name -> name.text().strip()).orElse("phase " + number),
        length(node.require("for")),
        rate,
        sent,
        ConditionReader.merge(standing, conditions.read(node)),
        expectations(node, "until", Expectation.Use.UNTIL, names),
        expectations(node, "expect", Expectation.Use.EXPECT, names));
  }

  private List<LoadRequest> chosen(YamlNode names) {
    if (names.oneOrMany().isEmpty()) {
      throw names.error("name at least one request, or write 'rate: 0'");
    }
    return names.oneOrMany().stream()
        .map(name -> RequestReader.known(name, name.text(), requests.keySet()))
        .distinct()
        .map(name -> Objects.requireNonNull(requests.get(name)).request())
        .toList();
  }

  private List<Expectation> expectations(
      YamlNode node, String key, Expectation.Use use, Collection<String> sent) {
    return node.get(key).stream()
        .flatMap(all -> all.oneOrMany().stream())
        .map(block -> Expectation.read(block, use, sent, environment))
        .toList();
  }

  private Duration length(YamlNode node) {
    Duration length = environment.read(node, Durations::parse);
    if (length.compareTo(SHORTEST) < 0 || length.compareTo(LONGEST) > 0) {
      throw node.error("must be from 100ms to 6h");
    }
    return length;
  }

  private static double rate(String text) {
    double perSecond =
        Set.of("0", "0/s").contains(Names.squeezed(text)) ? 0 : Rate.parse(text).perSecond();
    if (perSecond > Load.MAX_RATE) {
      throw new IllegalArgumentException("must be at most " + Load.MAX_RATE + "/s");
    }
    return perSecond;
  }
}
