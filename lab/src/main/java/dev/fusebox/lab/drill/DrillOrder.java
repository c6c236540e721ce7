package dev.fusebox.lab.drill;

import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.ready.DrillKind;
import dev.fusebox.lab.drill.ready.DrillOption;
import dev.fusebox.lab.drill.ready.DrillOptions;
import dev.fusebox.lab.drill.ready.DrillSpec;
import dev.fusebox.lab.drill.ready.breaker.BreakerDrill;
import dev.fusebox.lab.drill.ready.fallback.FallbackDrill;
import dev.fusebox.lab.drill.ready.knee.KneeDrill;
import dev.fusebox.lab.drill.ready.limiter.LimiterDrill;
import dev.fusebox.lab.drill.ready.overload.OverloadDrill;
import dev.fusebox.lab.load.LoadRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A ready-made drill as a user asks for it. Any part but {@code drill} may be null.
 *
 * @param drill {@code breaker}, {@code limiter}, {@code fallback}, {@code knee} or {@code overload}
 * @param target the guarded method, route, dependency or guard of another library; for the knee
 *     drill, the one whose limit is compared, if any
 * @param urls used in turn, one for each instance
 * @param method GET, or POST if there is a body
 * @param options values as typed, by the names of {@link DrillOption} in any case: {@code
 *     expectRate}
 * @param settings changes to the target's settings for as long as the drill runs
 */
public record DrillOrder(
    String drill,
    @Nullable String target,
    @Nullable List<String> urls,
    @Nullable String method,
    @Nullable Map<String, String> headers,
    @Nullable String body,
    @Nullable Map<String, String> options,
    @Nullable Map<String, String> settings) {

  /** The names of the ready-made drills. */
  public static List<String> drills() {
    return DrillKind.keys();
  }

  /**
   * A new script, or an {@link IllegalArgumentException} that says what is wrong with the order.
   */
  public Script script() {
    DrillKind kind = DrillKind.parse(Objects.requireNonNullElse(drill, ""));
    DrillOptions checked = new DrillOptions(kind, Objects.requireNonNullElse(options, Map.of()));
    String pattern =
        target == null || target.isBlank() ? "" : TargetPattern.parse(target).toString();
    Map<String, String> changes = Objects.requireNonNullElse(settings, Map.of());
    if (pattern.isEmpty() && (kind != DrillKind.KNEE || !changes.isEmpty())) {
      throw new IllegalArgumentException(
          "the "
              + kind.key()
              + " drill needs a target, such as com.acme.Orders#find; fusebox status lists them");
    }
    DrillSpec spec = new DrillSpec(kind, pattern, requests(checked), checked, changes);
    return switch (kind) {
      case BREAKER -> new BreakerDrill(spec);
      case LIMITER -> new LimiterDrill(spec);
      case FALLBACK -> new FallbackDrill(spec);
      case KNEE -> new KneeDrill(spec);
      case OVERLOAD -> new OverloadDrill(spec);
    };
  }

  /** Leaves out the request, which may hold secrets. */
  @Override
  public String toString() {
    return drill + " " + target;
  }

  private List<LoadRequest> requests(DrillOptions checked) {
    boolean watching = checked.isOn(DrillOption.WATCH);
    if (urls == null || urls.isEmpty()) {
      if (!watching) {
        throw new IllegalArgumentException(
            "the drill needs --url, or --watch to judge traffic from elsewhere");
      }
      return List.of();
    }
    if (watching) {
      throw new IllegalArgumentException("choose one of --url and --watch");
    }

    return List.of(
        new LoadRequest(
            "request",
            LoadRequest.method(method, body),
            urls.stream().map(String::strip).toList(),
            Objects.requireNonNullElse(headers, Map.of()),
            body,
            1));
  }
}
