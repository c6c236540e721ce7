package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.RedisServer;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OddAppIT {
  private static final String PLANTED =
      "main img, header .banner img, .toasts img, dialog img, b:not(.legend b)";

  @Test
  void markupInNamesAndMessagesStaysText() {
    try (App app = Jvm.of(OddApp.class).start()) {
      app.call("feature");
      String target = OddApp.class.getName() + "#feature";
      app.instance()
          .addFault(
              FaultSpec.of(
                  Map.of("target", "http:" + OddApp.MARKUP.replace(" ", "/"), "error", true)));
      app.instance()
          .addFault(FaultSpec.of(Map.of("target", target, "error", true, "note", OddApp.MARKUP)));
      try (Page page = Page.open(app, "")) {
        page.shows(Page.card("1 problem"), "Unusable annotation", "OddApp#unusable", OddApp.MARKUP);
        page.shows(".change-banner", "<img/src=x");
        page.lacks(PLANTED);

        page.press("Switches");
        page.press("Feature " + OddApp.MARKUP);
        page.shows(".toasts", OddApp.MARKUP + " is off");
        page.shows(Page.card("In force"), OddApp.MARKUP);
        page.lacks(PLANTED);

        page.press("OddApp#feature");
        page.shows(Page.card("Settings"), OddApp.MARKUP);
        page.shows(".events", OddApp.MARKUP);
        page.lacks(PLANTED);

        page.script("location.hash = arguments[0]", Page.target(OddApp.MARKUP));
        page.shows("h1", OddApp.MARKUP);
        page.lacks(PLANTED);
      }
    }
  }

  @Test
  void thePageSaysThatFaultsAreOffThatALimitIsNotSharedAndWhenItsFiguresAreOld()
      throws IOException {
    try (App app = Jvm.of(OddApp.class).option("faults", "off").start();
        Page page = Page.open(app, "")) {
      page.shows("main", "Faults are off", "Shared limits apply to each instance alone");
      page.has("[role=switch]");
      page.lacks("[role=switch]:enabled");

      app.signal("STOP");
      try {
        page.shows("header [role=alert]", "These figures are from");
        // A tab that comes back opens a new stream, which is no sign that its figures are fresh.
        page.script("document.dispatchEvent(new Event('visibilitychange'))");
        page.shows(".connection", "Stale");
        page.has("main.old");
      } finally {
        app.signal("CONT");
      }
      page.shows(".connection", "Live");
      page.lacks("header [role=alert]");

      app.kill();
      page.shows(".connection", "Disconnected");
      page.has(Page.row("#shared"));
      Axe.check(page);
    }
  }

  @Test
  void thePageShowsWhetherRedisDecidesSharedLimits() {
    RedisServer redis = RedisServer.start();
    try (App app = Jvm.of(OddApp.class).option("redis", redis.url()).start();
        Page page = Page.open(app, "")) {
      try (redis) {
        showsWhileCalled(page, app, "Shared limits are decided in Redis");
        page.press(Page.row("#shared"), "OddApp#shared");
        page.shows("h1", "OddApp#shared");
        page.press("Edit: Rate limit");
        page.fill("rateLimited.value", "20/s");
        page.submit("Apply");
        page.shows(Page.card("Guards"), "20/s", "shared through Redis");
        page.press("Overview");
      }
      showsWhileCalled(page, app, "holds itself to its share");
    }
  }

  private static void showsWhileCalled(Page page, App app, String text) {
    eventually(
        () -> {
          app.call("shared");
          assertThat(page.text("main .notice")).contains(text);
        });
  }
}
