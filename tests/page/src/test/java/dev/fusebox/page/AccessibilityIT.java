package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

class AccessibilityIT extends WithShop {
  @ParameterizedTest
  @ValueSource(strings = {"light", "dark"})
  void everyViewPassesAxeWhileThingsAreGoingWrong(String theme) throws IOException {
    String service = pointsService();
    agent.addFault(FaultSpec.of(Map.of("target", service, "error", true, "note", "a note")));
    agent.set(new SettingsChange(BALANCE, Map.of("circuitBreaker.openFor", "1h"), null, null));
    for (int i = 0; i < 12; i++) {
      shop.get("/points/7");
    }
    try (Page page = open("q=points")) {
      if (!page.attribute("html", "data-theme").equals(theme)) {
        page.press("Use the " + theme + " theme");
      }
      page.has("html[data-theme=" + theme + "]");
      page.shows(Page.row("#balance"), "Open");
      Axe.check(page);

      page.press(Page.row("#balance"), "Points#balance");
      page.has("fusebox-chart canvas");
      Axe.check(page);
      page.press("Other: Points#balance");
      page.has("dialog");
      Axe.check(page);
      page.keys(":focus", Keys.ESCAPE);
      page.has("[aria-label='Other: Points#balance']:focus");

      for (String view : List.of("Wiring", "Switches", "Activity")) {
        page.press(view);
        page.shows("h1", view);
        Axe.check(page);
      }
    }
  }

  @Test
  void everyViewFitsAPhoneWithTheFaultSwitchInSight() {
    agent.addFault(FaultSpec.of(Map.of("target", pointsService(), "error", true)));
    agent.switchFeature(new FeatureChange("recommendations", false, null, null));
    agent.shed(new ShedChange(Switches.Level.LOW, 50, null, null));
    Chromium.DRIVER.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 320, "height", 844, "deviceScaleFactor", 1, "mobile", false));
    try (Page page = open("")) {
      page.has(Page.row("#balance"));
      assertFits(page, "html, .scroller");
      page.press(Page.row("#balance"), "Points#balance");
      page.has("fusebox-chart canvas");
      assertFits(page, "html, .card");
      for (String view : List.of("Wiring", "Switches", "Audit", "Drills", "Activity")) {
        page.press(view);
        page.shows("h1", view);
        assertFits(page, "html, .card");
      }
    } finally {
      Chromium.DRIVER.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  private static void assertFits(Page page, String selector) {
    String overflowing =
        "return [...document.querySelectorAll(arguments[0])].filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.ariaLabel ?? e.tagName)";
    assertThat((List<?>) page.script(overflowing, selector)).as(page.url()).isEmpty();
  }
}
