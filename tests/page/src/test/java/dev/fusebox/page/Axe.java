package dev.fusebox.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Runs axe-core's rules, those of WCAG and its best practices, on the page as it stands. */
final class Axe {
  private static final String RUN =
      """
      return axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) =>
          violations.flatMap(({id, nodes}) =>
              nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`)));
      """;

  private Axe() {}

  static void check(Page page) throws IOException {
    if (Boolean.FALSE.equals(page.script("return 'axe' in window"))) {
      try (InputStream source = Axe.class.getResourceAsStream("/axe.min.js")) {
        page.script(new String(source.readAllBytes(), UTF_8));
      }
    }
    assertThat((List<?>) page.script(RUN)).as(page.url()).isEmpty();
  }
}
