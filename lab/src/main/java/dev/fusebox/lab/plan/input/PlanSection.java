package dev.fusebox.lab.plan.input;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One section of a plan file. Each value that is read from it is noted among the plan's inputs. */
final class PlanSection {
  private final YamlNode node;
  private final String name;
  private final List<Plan.Input> inputs;

  PlanSection(YamlNode node, String name, List<Plan.Input> inputs, String... keys) {
    this.node = node.allowOnly(keys);
    this.name = name;
    this.inputs = inputs;
  }

  boolean has(String key) {
    return node.get(key).isPresent();
  }

  Figure required(String key, Function<String, Figure> parser) {
    YamlNode value = node.require(key);
    Figure figure = value.as(parser);
    note(key, figure.toString(), value);
    return figure;
  }

  @Nullable Figure optional(String key, Function<String, Figure> parser) {
    return has(key) ? required(key, parser) : null;
  }

  Figure orElse(String key, Function<String, Figure> parser, Figure fallback) {
    if (has(key)) {
      return required(key, parser);
    }
    inputs.add(new Plan.Input(name + "." + key, fallback.toString(), false, "default"));
    return fallback;
  }

  boolean flag(String key) {
    Optional<YamlNode> value = node.get(key);
    boolean on = value.map(YamlNode::asBoolean).orElse(false);
    value.ifPresent(given -> note(key, String.valueOf(on), given));
    return on;
  }

  IllegalArgumentException error(String key, String cause) {
    return node.get(key).orElse(node).error(cause);
  }

  private void note(String key, String shown, YamlNode value) {
    boolean measured = value.line() == 0 && value.source().startsWith(MeasuredInput.PREFIX);
    String source = value.line() > 0 ? "line " + value.line() : value.source();
    inputs.add(new Plan.Input(name + "." + key, shown, measured, source));
  }
}
