package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

class SwitchPanelIT extends WithShop {
  private static final String ACTIVE = Page.card("In force");

  @Test
  void oneClickAddsAUsualFaultWhichCountsItsHitsAndIsCopiedExtendedAndUndone() {
    try (Page page = open("view=switches&q=products")) {
      page.press("Fail: Catalog#products");
      page.shows(ACTIVE, "Fail on Catalog#products", "left", "no hits yet");
      assertThat(shop.get("/products").statusCode()).isEqualTo(500);
      page.shows(ACTIVE, "1 hit");

      page.press("Copy as a command");
      page.shows(".toasts", "Command copied");
      assertThat(page.clipboard()).startsWith("fusebox fault add").contains(PRODUCTS, "--error");

      page.press("+5 min: Fail on Catalog#products");
      page.shows(".toasts", "Five more minutes");
      assertThat(agent.faults().get(0).remainingMillis()).isGreaterThan(300_000);
      page.press("Undo: Fail on Catalog#products");
      page.shows(ACTIVE, "No change is in force");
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
      page.shows("dialog [role=alert]", "“Delay”: ", "300", "unit");

      page.fill("delay", "300ms");
      page.fill("target", "http:other.invalid/*");
      page.submit("Add fault");
      assertThat(agent.faults())
          .extracting(fault -> fault.spec().effect())
          .containsExactly("delay 300ms, status 418, percent 12.5, method POST");
      page.shows(ACTIVE, "for the demo", "has matched nothing");

      page.click("Stop all");
      page.lacks(".change-banner");
      assertThat(agent.faults()).isEmpty();
    }
  }

  @Test
  void aTestersSwitchIsHeldToTheirHeaderAndLeavesAnotherTestersFaultAlone() {
    agent.addFault(
        FaultSpec.of(Map.of("target", PRODUCTS, "error", true, "whenHeader", "X-Tester=one")));
    try (Page page = open("view=switches")) {
      page.press("My name and header");
      page.fill("who", "Ann");
      page.fill("name", "X-Tester: two");
      page.submit("Save");
      page.press("Overview");

      page.press("Fault on Catalog#products");
      page.has(Page.row("#products") + " [aria-checked=true]");
      assertThat(agent.faults())
          .extracting(fault -> fault.spec().whenHeader())
          .containsExactly("X-Tester=one", "X-Tester=two");
      page.shows(Page.card("Changed"), "only with X-Tester=two", "Ann");
      assertThat(shop.get("/products").statusCode()).isEqualTo(200);

      page.press("Fault on Catalog#products");
      page.has(Page.row("#products") + " [aria-checked=false]");
      assertThat(agent.faults())
          .extracting(fault -> fault.spec().whenHeader())
          .containsExactly("X-Tester=one");

      page.press("Fault on Catalog#products");
      page.press("Stop mine");
      page.shows(".toasts", "Your faults, switches and drills have ended");
      assertThat(agent.faults())
          .extracting(fault -> fault.spec().whenHeader())
          .containsExactly("X-Tester=one");
    }
  }

  @Test
  void aTestersSwitchSheddingAndDrillLeaveOthersAloneAndStopMineEndsThem() {
    assertThat(shop.app().cli("shed", "normal", "--when-header", "X-Tester=bob").out())
        .contains("for requests with X-Tester=bob");
    try (Page page = open("view=switches")) {
      page.script("localStorage.setItem('fusebox.whenHeader', 'X-Tester=ann')");
      page.press("Shed load");
      page.fill("percent", "100");
      page.submit("Shed");
      page.press("Feature recommendations");
      page.shows(Page.card("Features"), "Off for your requests");
      page.shows(".change-banner", "1 feature off for testers");
      assertThat(shop.get("/reports", "X-Tester", "ann").statusCode()).isEqualTo(503);
      assertThat(shop.get("/recommendations/7", "X-Tester", "ann").body())
          .contains("\"personal\":false");
      assertThat(shop.get("/reports").statusCode()).isEqualTo(200);
      assertThat(shop.get("/recommendations/7").body()).contains("\"personal\":true");

      page.press("Drills");
      page.press("Set up: breaker drill");
      page.fill("url", shop.url("/points/7"));
      page.keys("summary", Keys.ENTER);
      page.fill("warmUp", "soon");
      page.press("Start drill");
      page.shows("dialog [role=alert]", "“Warm-up”: ");
      page.fill("warmUp", "2m");
      page.submit("Start drill");
      page.press("Stop mine");
      page.shows("section[aria-label^='Breaker drill']", "Cancelled");
      page.shows(".toasts", "have ended");
      assertThat(agent.liveChanges())
          .extracting(LiveChange::describe)
          .containsExactly("the shedding of 100% at NORMAL for x-tester=bob");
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
      page.press("Change shedding");
      page.shows(
          "dialog [role=status]",
          "It refuses calls of",
          "Targets with no priority are always served");
      page.fill("percent", "20");
      page.submit("Shed");
      page.shows("[data-change=SHEDDING]", "Refusing 20%", "left", "a sale");
      page.press("Undo: Refusing 20% of low-priority calls");
      page.shows("[data-change=SHEDDING]", "Refusing 10%", "until undone");

      page.press("+5 min: rateLimited.value = 8/s on Catalog#products");
      page.shows(".toasts", "Five more minutes");
      assertThat(agent.liveSettings().get(1).remainingMillis()).isGreaterThan(hour.toMillis());
      page.press("Undo: rateLimited.value = 8/s on Catalog#products");
      page.shows(".toasts", "Undid: rateLimited");
      assertThat(agent.liveSettings()).extracting(Setting::value).containsExactly("7/s");
    }
  }

  @Test
  void aFeatureIsSwitchedOffAndLoadIsShedAndBothShowInTheBannerAndTheLog() {
    try (Page page = open("view=switches")) {
      page.press("Feature recommendations");
      page.shows(".change-banner", "1 feature off");
      assertThat(shop.get("/recommendations/7").body()).contains("\"personal\":false");

      page.press("Shed load");
      page.fill("percent", "100");
      page.fill("note", "a busy day");
      page.submit("Shed");
      page.shows(".change-banner", "Shedding 100%");
      assertThat(shop.get("/reports").statusCode()).isEqualTo(503);

      page.press("Undo: Refusing 100% of low-priority calls");
      page.press("Feature recommendations");
      page.lacks(".change-banner");
      assertThat(shop.get("/recommendations/7").body()).contains("\"personal\":true");
      page.press("Activity");
      page.shows(".events", "a busy day", "recommendations");
    }
  }

  @Test
  void theStripListsAForcedBreakerInAnyViewAndADoubleClickUndoesOnlyThat() {
    agent.changeBreaker(new BreakerChange(BALANCE, BreakerChange.Action.OPEN, null));
    agent.set(new SettingsChange(PRODUCTS, Map.of("rateLimited", "7/s"), null, null));
    try (Page page = open("view=drills")) {
      page.shows(".change-banner", "1 breaker forced", "1 live setting");
      page.press("Review");
      page.has("#in-force .change");
      WebElement undo = Chromium.DRIVER.findElement(By.cssSelector("#in-force button"));
      new Actions(Chromium.DRIVER).click(undo).perform();
      page.lacks("[data-change=BREAKER]");
      page.has("#in-force:focus");

      // The browser counts this as the second click, though another row is under the pointer now.
      page.script(
          "document.querySelector('#in-force button').dispatchEvent(new MouseEvent('click',"
              + " {detail: 2}))");
      page.press("Stop all");
      page.shows(".toasts", "Every fault and drill has ended");
      assertThat(agent.liveChanges())
          .extracting(LiveChange::kind)
          .containsExactly(LiveChange.Kind.SETTING);
    }
  }

  @Test
  void theFormOffersWhatFitsEachKindOfDependency() {
    try (Page page = open("view=switches")) {
      addFault(page, "jdbc:unused.invalid/*", "error", "verb", "CONNECT");
      addFault(page, "redis:unused.invalid:1", "reset", "command", "GET");
      addFault(page, "grpc:unused.Service/*", "status", "status", "UNAVAILABLE");
      addFault(page, "tcp:unused.invalid:1", "delay", "delay", "2s");
      addFault(page, "com.acme.Unused#find", "return", "return", "empty");

      assertThat(agent.faults())
          .extracting(fault -> fault.spec().effect())
          .containsExactly(
              "error, verb CONNECT", "reset, command GET", "status 14", "delay 2s", "return empty");
    }
  }

  private static void addFault(
      Page page, String target, String effect, String field, String value) {
    page.press("Add a fault");
    page.fill("target", target);
    page.choose("effect", effect);
    page.fill(field, value);
    page.submit("Add fault");
  }

  @Test
  void theFormTakesADependencyDownOrHitsOnlyItsSecondCall() {
    String service = pointsService();
    try (Page page = open(Page.target(service))) {
      page.press("Other: " + service);
      page.fill("nth", "2");
      page.submit("Add fault");
      page.press("Other: " + service);
      page.choose("effect", "down");
      page.shows("dialog", "This hits every call");
      page.submit("Add fault");
      page.shows(Page.card("Faults"), "Fail, call number 2", "Down");
    }
  }
}
