package dev.fusebox.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.plan.CapacityPlan;
import dev.fusebox.lab.report.render.HtmlReport;
import dev.fusebox.lab.report.render.TerminalReport;
import java.util.List;

/** A plan that is accepted can be reported in every form, and its settings are valid YAML. */
public final class PlansFuzzer {
  private PlansFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Parsing.attempt(
            () ->
                CapacityPlan.of(
                    YamlNode.parse(Parsing.text(input), "fuzz"), List.of(), null, List.of()))
        .ifPresent(
            plan -> {
              assertThat(plan.json().path("holds").asBoolean()).isEqualTo(plan.holds());
              assertThat(HtmlReport.render(plan.report())).doesNotContain("<script");
              assertThat(TerminalReport.render(plan.report(), false)).doesNotContain("\033");
              assertThat(YamlNode.parse(plan.settings(), "settings").get("targets")).isPresent();
            });
  }
}
