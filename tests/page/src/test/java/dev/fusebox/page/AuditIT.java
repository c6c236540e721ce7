package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.SettingsChange;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AuditIT extends WithShop {
  @Test
  void theMatrixFillsInWhileAnAuditRunsAndItsFindingsComeWithAReport() throws IOException {
    pointsService();
    agent.set(new SettingsChange(BALANCE, Map.of("timeout", "10m"), null, null));
    try (Page page = open("view=audit")) {
      page.press("Set up an audit");
      page.fill("requests", "points");
      page.press("Start audit");
      page.shows("dialog [role=alert]", "request 1: the URL needs");
      page.fill("requests", "GET " + shop.url("/points/7"));
      page.fill("patience", "5m");
      page.submit("Start audit");

      // The hang holds this audit, so all that shows has come while it runs.
      page.shows("table.matrix", "GET /points/7", "Optional", "200, degraded");
      page.press("Cancel audit");
      page.shows("section[aria-label^='Audit at']", "Cancelled");
      eventually(() -> assertThat(agent.faults()).isEmpty());

      page.press("Set up an audit");
      page.fill("patience", "500ms");
      page.submit("Start audit");
      page.shows(".criterion", "no-timeout", "Points.java");
      page.shows(".conclusion", "1 finding");
      page.press("Report");
      assertThat(page.downloaded("fusebox-audit-*.html")).contains("<html", "no-timeout");
      Axe.check(page);
    }
  }
}
