package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.WindowType;

class TokenIT extends WithShop {
  @Test
  void aSharedLinkAsksForTheTokenAndThenOpensItsView() throws IOException {
    try (Page page = Page.open(shop.app().instanceFile().url() + "#" + Page.target(BALANCE))) {
      page.fill("token", "a guess");
      page.press("Unlock");
      page.shows("[role=alert]", "That token was refused");
      page.has("[name=token]:focus");
      Axe.check(page);

      page.fill("token", shop.app().instanceFile().link());
      page.press("Unlock");
      page.shows("h1", "Points#balance");
      assertThat(page.url()).doesNotContain(shop.app().instanceFile().token());
      assertThat(Chromium.DRIVER.manage().getCookies()).isEmpty();
    }
  }

  @Test
  void aLinkThatIsOpenedInANewTabGetsTheTokenFromTheFirst() {
    try (Page page = open("")) {
      String first = Chromium.DRIVER.getWindowHandle();
      Chromium.DRIVER.switchTo().newWindow(WindowType.TAB);
      try {
        Chromium.DRIVER.get(shop.app().instanceFile().url() + "#view=wiring");
        page.shows("h1", "Wiring");
      } finally {
        Chromium.DRIVER.close();
        Chromium.DRIVER.switchTo().window(first);
      }
    }
  }

  @Test
  void aHiddenTabReadsNothingAndCatchesUpWhenItIsShown() {
    try (Page page = open("")) {
      page.script(
          """
          document.addEventListener("visibilitychange", () => {
            if (document.hidden) localStorage.hidden = true;
            else window.seenWhileHidden = document.querySelector(".banner").innerText;
          }, true);
          """);
      String first = Chromium.DRIVER.getWindowHandle();
      Chromium.DRIVER.switchTo().newWindow(WindowType.TAB);
      try {
        Chromium.DRIVER.get(shop.app().instanceFile().link());
        Page.eventually(() -> assertThat(page.script("return localStorage.hidden")).isNotNull());
        agent.addFault(FaultSpec.of(Map.of("target", PRODUCTS, "delay", "1ms")));
        page.shows(".change-banner", "1 fault active");
      } finally {
        Chromium.DRIVER.close();
        Chromium.DRIVER.switchTo().window(first);
      }
      page.shows(".change-banner", "1 fault active");
      assertThat(page.script("return seenWhileHidden")).asString().contains("Nothing is changed");
    }
  }

  @Test
  void theReadTokenSeesEverythingAndCanChangeNothing() {
    agent.addFault(FaultSpec.of(Map.of("target", PRODUCTS, "delay", "1ms")));
    try (Page page =
        Page.open(shop.app().instanceFile().url() + "#view=switches&token=" + READ_TOKEN)) {
      page.shows(".top-bar", "Read-only");
      page.shows(Page.card("In force"), "Delay 1ms");
      assertThat(page.texts("main button:enabled:not([aria-label^=Copy]), .stop-all:enabled"))
          .isSubsetOf("Show more", "Export YAML");
    }
  }
}
