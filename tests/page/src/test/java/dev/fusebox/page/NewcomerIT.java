package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.SettingsChange;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NewcomerIT extends WithShop {
  private static final String METHOD_ROW = Page.row("Points#balance");

  @Test
  void flippingTheSwitchOpensTheBreakerAndFlippingItBackClosesIt() {
    String service = pointsService();
    holdOpenFor("1h");
    try (Page page = open("");
        Traffic ignored = new Traffic(shop, "/points/7")) {
      page.shows(METHOD_ROW, "calls " + service, "breaker closed");

      page.press("Fault on " + service);
      page.shows(".change-banner", "1 fault active", "Fail on " + service);
      page.shows(METHOD_ROW, "Open", "fallback");
      page.shows(Page.card("Why?"), "The breaker is open");
      page.shows(Page.card("Endpoints"), "GET /points/", "Degraded", "because of Points#balance");
      assertThat(shop.get("/points/7").body()).contains("\"available\":false");

      // With the fault gone, only the breaker keeps requests from the service.
      page.press("Fault on " + service);
      page.lacks(".change-banner.loud");
      long reached = shop.requestsAt("points");
      for (int i = 0; i < 20; i++) {
        assertThat(shop.get("/points/7").body()).contains("\"available\":false");
      }
      assertThat(shop.requestsAt("points")).isEqualTo(reached);

      holdOpenFor("100ms");
      page.shows(METHOD_ROW, "breaker closed");
      assertThat(shop.requestsAt("points")).isGreaterThan(reached);
      eventually(() -> assertThat(shop.get("/points/7").body()).contains("\"available\":true"));

      page.press(METHOD_ROW, "Points#balance");
      page.has(".strip .span.fault");
      page.has(".strip .span.bad[title^=Open]");
      page.has(".strip .span.warn[title^=Half-open]");
      page.shows(Page.card("Log"), "Opened", "Half-open", "Closed");
    }
  }

  /** The test decides when the breaker probes, so that it holds on a machine of any speed. */
  private static void holdOpenFor(String duration) {
    agent.set(new SettingsChange(BALANCE, Map.of("circuitBreaker.openFor", duration), null, null));
  }
}
