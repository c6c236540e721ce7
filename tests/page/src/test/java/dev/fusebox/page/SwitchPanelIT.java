package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SwitchPanelIT extends WithShop {
  private static final String ACTIVE = Page.card("Active faults");

  @Test
  void oneClickAddsAUsualFaultWhichCountsItsHitsAndIsCopiedRenewedAndEnded() {
    try (Page page = open("view=switches&q=products")) {
      page.press("Fail: Catalog#products");
      page.shows(ACTIVE, "Fail on Catalog#products", "left", "No hits yet");
      assertThat(shop.get("/products").statusCode()).isEqualTo(500);
      page.shows(ACTIVE, "1 hit");

      page.press("Copy as a command");
      page.shows(".toasts", "Command copied");
      assertThat(page.clipboard()).startsWith("fusebox fault add").contains(PRODUCTS, "--error");

      page.press("Renew: Catalog#products");
      page.shows(".toasts", "Renewed");
      page.press("End: Catalog#products");
      page.shows(ACTIVE, "No fault is active");
      assertThat(shop.get("/products").statusCode()).isEqualTo(200);
    }
  }

  @Test
  void theFormShowsWhatTheAgentRefusesAndThenAddsExactlyWhatWasTyped() {
    try (Page page = open("view=switches")) {
      page.press("Add a fault");
      page.fill("target", "http:unused.invalid/*");
      page.choose("effect", "status");
      page.fill("status", "418");
      page.fill("delay", "300");
      page.fill("percent", "12.5");
      page.fill("method", "post");
      page.fill("note", "for the demo");
      page.press("Add fault");
      page.shows("dialog [role=alert]", "300", "unit");

      page.fill("delay", "300ms");
      page.submit("Add fault");
      assertThat(agent.faults())
          .extracting(fault -> fault.spec().effect())
          .containsExactly("delay 300ms, status 418, percent 12.5, method POST");
      page.shows(ACTIVE, "for the demo", "has matched nothing");

      page.click("Stop all");
      page.lacks(".fault-banner");
      assertThat(agent.faults()).isEmpty();
    }
  }

  @Test
  void aTestersSwitchIsHeldToTheirHeaderAndLeavesAnotherTestersFaultAlone() {
    agent.addFault(
        FaultSpec.of(Map.of("target", PRODUCTS, "error", true, "whenHeader", "X-Tester=one")));
    try (Page page = open("view=switches")) {
      page.press("Choose a header");
      page.fill("value", "two");
      page.submit("Save");
      page.press("Overview");

      page.press("Fault on Catalog#products");
      page.has(Page.row("#products") + " [aria-checked=true]");
      assertThat(agent.faults())
          .extracting(fault -> fault.spec().whenHeader())
          .containsExactly("X-Tester=one", "X-Tester=two");
      assertThat(shop.get("/products").statusCode()).isEqualTo(200);

      page.press("Fault on Catalog#products");
      page.has(Page.row("#products") + " [aria-checked=false]");
      assertThat(agent.faults())
          .extracting(fault -> fault.spec().whenHeader())
          .containsExactly("X-Tester=one");
    }
  }

  @Test
  void aTimedChangeKeepsItsEndAndIsUndoneWithoutTheLastingOneBeneath() {
    Duration hour = Duration.ofHours(1);
    agent.shed(new ShedChange(Switches.Level.LOW, 10, null, null));
    agent.shed(new ShedChange(Switches.Level.LOW, 50, hour, "a sale"));
    agent.set(new SettingsChange(PRODUCTS, Map.of("rateLimited", "7/s"), null, null));
    agent.set(new SettingsChange(PRODUCTS, Map.of("rateLimited", "8/s"), hour, null));
    try (Page page = open("view=switches")) {
      page.press(Page.card("Shedding"), "Change");
      page.fill("percent", "20");
      page.submit("Shed");
      page.shows(Page.card("Shedding"), "Refusing 20%", "left", "a sale");
      page.press("End: shedding");
      page.shows(Page.card("Shedding"), "Refusing 10%", "until undone");

      page.press(Page.card("Live settings") + " li:last-child", "Undo rateLimited.value");
      page.shows(".toasts", "Undid");
      assertThat(agent.liveSettings()).extracting(Setting::value).containsExactly("7/s");
    }
  }

  @Test
  void aFeatureIsSwitchedOffAndLoadIsShedAndBothShowInTheBannerAndTheLog() {
    try (Page page = open("view=switches")) {
      page.press("Feature recommendations");
      page.shows(".fault-banner", "1 feature off");
      assertThat(shop.get("/recommendations/7").body()).contains("\"personal\":false");

      page.press("Shed load");
      page.fill("percent", "100");
      page.fill("note", "a busy day");
      page.submit("Shed");
      page.shows(".fault-banner", "Shedding 100%");
      assertThat(shop.get("/reports").statusCode()).isEqualTo(503);

      page.press("End: shedding");
      page.press("Feature recommendations");
      page.lacks(".fault-banner");
      assertThat(shop.get("/recommendations/7").body()).contains("\"personal\":true");
      page.press("Activity");
      page.shows(".events", "a busy day", "recommendations");
    }
  }
}
