package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.BreakerChange;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.interactions.Actions;

class OverviewIT extends WithShop {
  private static final String NAMES = "tbody .title .name";

  @Test
  void aGuardedMethodIsListedBeforeItsFirstCallAndTroubleSortsFirst() {
    agent.changeBreaker(new BreakerChange(BALANCE, BreakerChange.Action.OPEN, null));
    try (Page page = open("")) {
      page.shows(Page.row("Inventory#delivery"), "No calls yet", "bulkhead");
      page.shows("tbody tr:first-child", "Points#balance", "Forced open");
    }
  }

  @Test
  void rowsKeepTheirPlacesWhileThePointerIsOverThem() {
    try (Page page = open("q=catalog&show=methods")) {
      page.has(NAMES);
      new Actions(Chromium.DRIVER)
          .moveToElement(Chromium.DRIVER.findElement(By.tagName("tbody")))
          .perform();
      List<String> before = page.texts(NAMES);
      String last = before.get(before.size() - 1);
      page.click("Fault on " + last);
      page.has(".change-banner");
      assertThat(page.texts(NAMES)).isEqualTo(before);

      new Actions(Chromium.DRIVER).moveToLocation(1, 1).perform();
      eventually(() -> assertThat(page.texts(NAMES)).isNotEqualTo(before));
    }
  }

  @Test
  void aSearchIsTypedAfterASlashAndIsPartOfALinkThatHoldsNoToken() {
    try (Page page = open("")) {
      page.keys("main", "/");
      page.keys(":focus", "catalog PROD");
      eventually(() -> assertThat(page.texts(NAMES)).containsExactly("Catalog#products"));
      assertThat(page.url()).endsWith("#q=catalog+PROD");

      page.reload();
      eventually(() -> assertThat(page.texts(NAMES)).containsExactly("Catalog#products"));
      page.search("no such thing");
      page.shows(Page.card("Targets"), "No target matches");
    }
  }

  @Test
  void aMethodWithNoAnnotationIsFoundByNameAndObserved() {
    shop.get("/stock/42");
    try (Page page = open("q=Service%23get")) {
      page.press("Observe: Service#get");
      page.has(Page.row("Service#get"));
      shop.get("/stock/42");
      eventually(() -> assertThat(page.text(Page.row("Service#get") + " .sent")).isEqualTo("1"));
    }
  }

  @Test
  void theLogLoadsWhatCameBeforeTheLatestEntriesAndIsSearchedByItsLabels() {
    agent.changeBreaker(new BreakerChange(BALANCE, BreakerChange.Action.OPEN, "long ago"));
    for (int i = 0; i < 200; i++) {
      agent.resetGuards();
    }
    try (Page page = open("view=activity&q=long+ago")) {
      page.shows(".events", "long ago");
      page.search("opened balance");
      page.shows(".events", "Opened");
    }
  }

  @Test
  void theWiringCutsTheWireFromAnOpenBreakerToItsDependency() {
    String service = pointsService();
    try (Page page = open("view=wiring&q=balance")) {
      page.shows(Page.row("Points#balance"), "Calls " + service);
      page.has(Page.row(service));
      page.lacks(".circuit .cut");
      agent.changeBreaker(new BreakerChange(BALANCE, BreakerChange.Action.OPEN, null));
      page.has(".circuit .cut");
    }
  }
}
