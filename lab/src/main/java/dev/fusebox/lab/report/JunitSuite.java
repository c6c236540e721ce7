package dev.fusebox.lab.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/** Writes a test suite as JUnit XML, which CI servers read. */
public final class JunitSuite {
  private final String name;
  private final List<String> tests = new ArrayList<>();
  private int failures;
  private int errors;
  private int skipped;

  public JunitSuite(String name) {
    this.name = name;
  }

  public void passed(String test, String output) {
    add(test, "<system-out>" + escape(output) + "</system-out>");
  }

  public void failed(String test, String message, String details) {
    failures++;
    add(test, "<failure message=\"" + escape(message) + "\">" + escape(details) + "</failure>");
  }

  public void skipped(String test, String message) {
    skipped++;
    add(test, "<skipped message=\"" + escape(message) + "\"/>");
  }

  /** A test that could not be run. */
  public void error(String test, String message) {
    errors++;
    add(test, "<error message=\"" + escape(message) + "\"/>");
  }

  private void add(String test, String content) {
    tests.add(
        "  <testcase classname=\"%s\" name=\"%s\">%s</testcase>\n"
            .formatted(escape(name), escape(test), content));
  }

  public String render(double seconds, String startedAt) {
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        + String.format(
            Locale.ROOT,
            "<testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\""
                + " time=\"%.3f\" timestamp=\"%s\">\n",
            escape(name),
            tests.size(),
            failures,
            errors,
            skipped,
            seconds,
            escape(startedAt))
        + String.join("", tests)
        + "</testsuite>\n";
  }

  private static String escape(String text) {
    return StringEscapeUtils.escapeXml10(text);
  }
}
