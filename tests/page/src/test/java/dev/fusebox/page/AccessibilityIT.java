package dev.fusebox.page;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.SettingsChange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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

      page.press("Points#balance");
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
}
