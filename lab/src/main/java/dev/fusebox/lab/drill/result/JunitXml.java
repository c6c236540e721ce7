package dev.fusebox.lab.drill.result;

import dev.fusebox.lab.report.JunitSuite;

/**
 * A result as a JUnit suite: a test for each criterion, and a test in error if the drill could not
 * run, so that a CI server never shows such a drill as green.
 */
public final class JunitXml {
  private JunitXml() {}

  public static String render(DrillResult result) {
    JunitSuite suite = new JunitSuite(result.name());
    result.criteria().forEach(criterion -> add(suite, criterion));
    if (result.verdict() == DrillResult.Verdict.COULD_NOT_RUN) {
      suite.error("the drill runs", result.conclusion());
    }
    return suite.render(result.seconds(), result.startedAt());
  }

  private static void add(JunitSuite suite, Criterion criterion) {
    String finding = criterion.text() + ": " + criterion.measured();
    String advice =
        criterion.cause() == null
            ? ""
            : "Likely cause: " + criterion.cause() + "\nCheck: " + criterion.check();
    switch (criterion.status()) {
      case FAILED -> suite.failed(criterion.id(), finding, advice);
      case SKIPPED -> suite.skipped(criterion.id(), finding);
      case WARNING -> suite.passed(criterion.id(), "Warning. " + finding + "\n" + advice);
      case PASSED -> suite.passed(criterion.id(), finding);
    }
  }
}
