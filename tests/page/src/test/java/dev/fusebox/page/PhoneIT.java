package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The page under a finger, 390 pixels wide. */
class PhoneIT extends WithShop {
  private static final String NAMES = "tbody .title .name";

  @BeforeEach
  void narrow() {
    Chromium.DRIVER.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 390, "height", 844, "deviceScaleFactor", 1, "mobile", true));
  }

  @AfterEach
  void widen() {
    Chromium.DRIVER.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
  }

  @Test
  void rowsStayUnderTheFingerAndTheStripNamesTheFault() {
    try (Page page = open("q=catalog&show=methods")) {
      page.shows("tbody", "p99");
      List<String> before = page.texts(NAMES);
      page.tap("tbody tr:last-child [role=switch]");

      page.shows(".change-banner", "Fail on " + before.get(before.size() - 1));
      assertThat(page.texts(NAMES)).isEqualTo(before);
    }
  }

  @Test
  void theReasonComesBeforeTheTimelineWhoseValuesAreReadByTouch() {
    try (Page page = open(Page.target(PRODUCTS))) {
      page.has("fusebox-chart canvas");
      String top = "document.querySelector(arguments[%d]).getBoundingClientRect().top";
      assertThat(
              page.script(
                  "return " + top.formatted(0) + " < " + top.formatted(1),
                  Page.card("Why?"),
                  Page.card("Timeline")))
          .isEqualTo(true);

      page.tap("[role=slider]");
      page.has(".overlay .cursor");
    }
  }
}
