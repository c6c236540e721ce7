package dev.fusebox.lab.drill.result;

import dev.fusebox.lab.drill.result.Criterion.Status;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/**
 * A result as a JUnit suite: a test for each criterion, and a test in error if the drill could not
 * run, so that a CI server never shows such a drill as green.
 */
public final class JunitXml {
  private JunitXml() {}

  public static String render(DrillResult result) {
    int errors = result.verdict() == DrillResult.Verdict.COULD_NOT_RUN ? 1 : 0;
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.append(
        String.format(
            Locale.ROOT,
            "<testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\""
                + " time=\"%.3f\" timestamp=\"%s\">\n",
            escape(result.name()),
            result.criteria().size() + errors,
            result.criteria(Status.FAILED).size(),
            errors,
            result.criteria(Status.SKIPPED).size(),
            result.seconds(),
            escape(result.startedAt())));
    for (Criterion criterion : result.criteria()) {
      xml.append(testCase(result, criterion.id(), outcome(criterion)));
    }
    if (errors > 0) {
      xml.append(
          testCase(
              result,
              "the drill runs",
              "<error message=\"" + escape(result.conclusion()) + "\"/>"));
    }
    return xml.append("</testsuite>\n").toString();
  }

  private static String testCase(DrillResult result, String name, String content) {
    return "  <testcase classname=\""
        + escape(result.name())
        + "\" name=\""
        + escape(name)
        + "\">"
        + content
        + "</testcase>\n";
  }

  private static String outcome(Criterion criterion) {
    String finding = escape(criterion.text() + ": " + criterion.measured());
    String advice =
        criterion.cause() == null
            ? ""
            : escape("Likely cause: " + criterion.cause() + "\nCheck: " + criterion.check());
    return switch (criterion.status()) {
      case FAILED -> "<failure message=\"" + finding + "\">" + advice + "</failure>";
      case SKIPPED -> "<skipped message=\"" + finding + "\"/>";
      case WARNING -> "<system-out>Warning. " + finding + "\n" + advice + "</system-out>";
      case PASSED -> "<system-out>" + finding + "</system-out>";
    };
  }

  private static String escape(String text) {
    return StringEscapeUtils.escapeXml10(text);
  }
}
