package dev.fusebox.lab.drill.ready;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.control.text.Rate;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.load.Load;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The options of one drill. Every value is checked when they are made. */
public final class DrillOptions {
  private static final Duration LONGEST = Duration.ofHours(1);

  private final Map<DrillOption, String> values = new EnumMap<>(DrillOption.class);

  public DrillOptions(DrillKind kind, Map<String, String> typed) {
    typed.forEach(
        (name, value) -> {
          DrillOption option = Names.constant(name, DrillOption.class);
          if (!option.appliesTo(kind)) {
            throw new IllegalArgumentException(
                option.flag() + " does not apply to the " + kind.key() + " drill");
          }
          if (value != null && !value.isBlank()) {
            values.put(option, value);
          }
        });
    values.keySet().forEach(this::check);
    if (values.containsKey(DrillOption.ERROR) && values.containsKey(DrillOption.STATUS)) {
      throw new IllegalArgumentException("choose one of --error and --status");
    }
    if (values.containsKey(DrillOption.STATUS_BODY) && !values.containsKey(DrillOption.STATUS)) {
      throw new IllegalArgumentException("--status-body needs --status");
    }
  }

  public Optional<String> text(DrillOption option) {
    return Optional.ofNullable(values.get(option));
  }

  public boolean isOn(DrillOption option) {
    return text(option).filter(text -> YamlNode.parse(text, "the value").asBoolean()).isPresent();
  }

  public Optional<Double> rate(DrillOption option) {
    return text(option).map(text -> within(Rate.parse(text).perSecond(), 0, Load.MAX_RATE));
  }

  public Optional<Double> seconds(DrillOption option) {
    return text(option)
        .map(Durations::parse)
        .map(
            length -> {
              if (length.isZero() || length.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException("must be above 0 and at most 1h");
              }
              return length.toNanos() / 1e9;
            });
  }

  public Optional<Double> number(DrillOption option) {
    return text(option)
        .map(
            text ->
                Numbers.parse(option == DrillOption.ERRORS ? text.replace("%", "") : text)
                    .doubleValue());
  }

  Set<String> skipped() {
    return text(DrillOption.SKIP).stream()
        .flatMap(text -> Arrays.stream(text.split(",")))
        .map(Names::squeezed)
        .collect(Collectors.toSet());
  }

  private void check(DrillOption option) {
    try {
      switch (option) {
        case RATE, EXPECT_RATE, MAX_RATE -> rate(option);
        case FOR, WARM_UP, TIMEOUT, EXPECT_RECOVERY, WITHIN, P99, DELAY -> seconds(option);
        case WATCH, STRICT -> isOn(option);
        case EXPECT_CALLS -> within(number(option).orElseThrow(), 0, 1_000_000);
        case CAPACITY -> {
          double calls = within(number(option).orElseThrow(), 2, 1_000);
          if (calls != Math.rint(calls)) {
            throw new IllegalArgumentException("must be a whole number");
          }
        }
        case REFUSED_STATUS -> within(number(option).orElseThrow(), 199, 599);
        case RESERVE_FACTOR -> within(number(option).orElseThrow(), 0, 1);
        case ERRORS -> {
          double percent = number(option).orElseThrow();
          if (percent < 0 || percent >= 100) {
            throw new IllegalArgumentException("must be from 0 to below 100");
          }
        }
        case DEPENDENCY -> TargetPattern.parse(text(option).orElseThrow());
        case STATUS -> FaultSpec.on("*").set("status", values.get(option)).build();
        default -> {}
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(option.flag() + ": " + e.getMessage(), e);
    }
  }

  private static double within(double value, int above, int most) {
    if (value <= above || value > most) {
      throw new IllegalArgumentException("must be above " + above + " and at most " + most);
    }
    return value;
  }
}
