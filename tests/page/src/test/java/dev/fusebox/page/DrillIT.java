package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.SettingsChange;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class DrillIT extends WithShop {
  @Test
  void aDrillIsStartedFromItsTargetAndEndsWithAVerdictAndAReport() throws IOException {
    agent.set(new SettingsChange(BALANCE, Map.of("circuitBreaker.openFor", "200ms"), null, null));
    try (Page page = open(Page.target(BALANCE))) {
      page.press("Fallback drill");
      page.fill("url", shop.url("/points/7"));
      page.fill("headers", "no colon");
      page.press("Start drill");
      page.shows("dialog [role=alert]", "Header 1 must be written as Name: value");
      page.fill("headers", "X-From: page");
      page.keys("summary", Keys.ENTER);
      page.fill("for", "1s");
      page.fill("warmUp", "200ms");
      page.submit("Start drill");

      page.shows("main", "Fallback drill at", "Points#balance");
      page.press("Report");
      // Which verdict it is depends on timing; the drills' own tests hold that.
      page.has(".conclusion");
      assertThat(page.downloaded("fusebox-fallback-drill-*.html"))
          .contains("<html", "Points#balance");
      Axe.check(page);

      page.press("Set up: breaker drill");
      page.keys("summary", Keys.ENTER);
      page.fill("warmUp", "2m");
      page.submit("Start drill");
      page.press("Cancel drill");
      page.shows("section[aria-label^='Breaker drill']", "Cancelled");
      eventually(() -> assertThat(agent.faults()).isEmpty());
    }
  }
}
