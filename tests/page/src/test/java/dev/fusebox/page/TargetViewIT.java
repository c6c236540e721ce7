package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class TargetViewIT extends WithShop {
  @Test
  void aReloadKeepsTheTrafficAndTheBandOfAFaultThatHasEnded() throws IOException {
    String target = "com.example.shop.Catalog#search";
    shop.get("/search?q=tea");
    Fault fault =
        agent.addFault(FaultSpec.of(Map.of("target", target, "error", true, "note", "earlier")));
    shop.get("/search?q=tea");
    agent.removeFault(fault.id());
    try (Page page = open(Page.target(target) + "&range=10m")) {
      page.shows(".track-head", "failed");
      page.reload();
      page.shows(".track-head", "ok", "failed", "p99", "body ran", "attempted");
      page.has(".span.fault[title*=earlier]");
      page.shows(Page.card("Latency distribution"), "Successes", "Failures");
      eventually(() -> assertThat(page.texts("fusebox-chart canvas")).hasSize(3));

      page.press("Download .hlog");
      assertThat(page.downloaded("Catalog-search.hlog")).contains(target, "Tag=failed,");
    }
  }

  @Test
  void theTimelineIsReadByKeyboardInStepsOfATenthOfASecond() {
    try (Page page = open(Page.target(PRODUCTS))) {
      page.press("30 s");
      page.press("Pause");
      page.shows(Page.card("Timeline"), "Paused");
      page.keys("[role=slider]", Keys.END, Keys.ARROW_LEFT);
      page.has("[role=slider][aria-valuenow='298'][aria-valuemax='299']");
      assertThat(page.attribute("[role=slider]", "aria-valuetext"))
          .contains("ok ", "p99 ", "body ran ");
    }
  }

  @Test
  void aSettingIsEditedExportedAndUndone() throws IOException {
    String rate = "[data-setting='rateLimited.value']";
    try (Page page = open(Page.target(PRODUCTS))) {
      page.shows(rate, "100/s", "annotation");
      page.press("Edit: Rate limit");
      page.fill("rateLimited.value", "plenty");
      page.press("Apply");
      page.shows("dialog [role=alert]", "plenty");
      page.fill("rateLimited.value", "7/s");
      page.submit("Apply");
      page.shows(rate, "7/s", "live");
      assertThat(agent.liveSettings())
          .extracting(Setting::key)
          .containsExactly("rateLimited.value");

      page.press("Export YAML");
      assertThat(page.downloaded("fusebox.yaml")).contains(PRODUCTS, "7/s");
      page.press("Undo rateLimited.value");
      page.shows(rate, "100/s", "annotation");
    }
  }

  @Test
  void aGuardIsSetToObserveOnlyAndAnotherIsAdded() {
    try (Page page = open(Page.target(PRODUCTS))) {
      page.press("Observe only");
      page.shows("[data-guard=rateLimited] [aria-pressed=true]", "Observe only");
      page.press("Add a guard");
      page.choose("key", "priority.value");
      page.shows("dialog select[name=value]", "LOW", "NORMAL", "CRITICAL");
      page.choose("key", "timeout.value");
      page.shows("dialog", "The limit for each attempt");
      page.fill("value", "2s");
      page.submit("Add guard");
      page.shows("[data-guard=timeout]", "2s");
      assertThat(agent.liveSettings())
          .extracting(Setting::key, Setting::value)
          .containsExactlyInAnyOrder(
              tuple("rateLimited.observeOnly", "true"), tuple("timeout.value", "2s"));
    }
  }

  @Test
  void aGuardGoesFromOffToObserveOnlyInOneChange() {
    agent.set(new SettingsChange(PRODUCTS, Map.of("rateLimited.enabled", "false"), null, null));
    try (Page page = open(Page.target(PRODUCTS))) {
      page.press("Observe only");
      page.shows("[data-guard=rateLimited] [aria-pressed=true]", "Observe only");
      page.shows(".events li:first-child", "enabled=true", "observeOnly=true");
    }
  }

  @Test
  void aBreakerIsForcedOpenAndReset() {
    try (Page page = open(Page.target(BALANCE))) {
      page.press("Force open");
      page.shows(Page.card("Guards"), "Forced open");
      page.shows(Page.card("Why?"), "forced open");
      assertThat(shop.get("/points/7").body()).contains("\"available\":false");
      page.press("Reset");
      page.shows(Page.card("Guards"), "Closed");
    }
  }

  @Test
  void aBreakersKeysAndAColdLimitAreShown() throws Exception {
    Map<String, String> settings =
        Map.of("circuitBreaker.per", "arg0", "rateLimited", "3000/s", "rateLimited.warmUp", "1d");
    agent.set(new SettingsChange(BALANCE, settings, null, null));
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    client.send(
        HttpRequest.newBuilder(URI.create(shop.url("/points/7"))).build(),
        HttpResponse.BodyHandlers.discarding());
    try (Page page = open(Page.target(BALANCE))) {
      page.shows(Page.card("Guards"), "One for each arg0: 0 of", "warming up: 33% of its rate");
      page.shows("[data-guard=circuitBreaker]", "per", "arg0");
    }
  }

  @Test
  void eachOfTwoTestersHasABreakerOfTheirOwnBesideEverybodys() throws Exception {
    String service = pointsService();
    agent.set(new SettingsChange(BALANCE, Map.of("circuitBreaker.openFor", "1h"), null, null));
    agent.addFault(FaultSpec.on(service).naturalError().whenHeader("X-Tester=ann").build());
    agent.addFault(
        FaultSpec.on(service).delay(Duration.ofMillis(1)).whenHeader("X-Tester=bob").build());
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (int i = 0; i < 24; i++) {
      client.send(
          HttpRequest.newBuilder(URI.create(shop.url("/points/7")))
              .header("X-Tester", i % 2 == 0 ? "ann" : "bob")
              .build(),
          HttpResponse.BodyHandlers.discarding());
    }
    try (Page page = open(Page.target(BALANCE))) {
      page.script("localStorage.setItem('fusebox.whenHeader', 'X-Tester=ann')");
      page.shows("[data-tester$=ann]", "Your own", "Open");
      page.shows("[data-tester$=bob]", "A tester's own", "Closed");
      page.shows(Page.card("Guards") + " li:first-child", "Closed");
      page.shows(".strip", "Yours");
      page.press("Overview");
      page.shows(Page.row("#balance"), "yours: open");
    }
  }

  @Test
  void aFailingRouteShowsThePathToTheFaultAndNoWireRunsBackwards() {
    agent.addFault(
        FaultSpec.on("com.example.shop.Database#query").naturalError().note("far down").build());
    assertThat(shop.post("/orders/7/42").statusCode()).isEqualTo(500);
    try (Page page = open(Page.target("route:POST /orders/{user}/{sku}"))) {
      page.shows(Page.card("Why?"), "Orders#place →", "Database#query, which has a fault");
      page.has(".span.fault[title*='far down']");
      page.shows(Page.card("Log"), "far down");

      page.press("Wiring");
      page.has(".circuit path");
      String backwards =
          """
          return [...document.querySelectorAll(".circuit > svg path")]
              .filter((wire) => wire.getPointAtLength(1e6).x <= wire.getPointAtLength(0).x).length
          """;
      assertThat(page.script(backwards)).isEqualTo(0L);
    }
  }

  @Test
  void aLinkToATargetThatIsNotThereSaysSo() {
    try (Page page = open(Page.target("com.example.Gone#away"))) {
      page.shows("main", "Gone#away", "No such target");
    }
  }
}
