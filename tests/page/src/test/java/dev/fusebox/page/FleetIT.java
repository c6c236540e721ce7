package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.LiveChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class FleetIT {
  private static final String SHARED = Page.row("OddApp#shared");

  @Test
  void onePageAddsUpAFleetChangesChosenInstancesAndBringsAReplacementInLine() throws IOException {
    Path home = Scratch.folder();
    try (App one = started(home);
        App two = started(home);
        App fleet = Cli.command(home, "dashboard", "--port", "0").start();
        Page page = Page.open(fleet.awaitOutput("http://\\S+#token=\\S+").group())) {
      one.call("shared");
      one.call("shared");
      two.call("shared");
      page.shows(SHARED + " .sent", "3");

      page.press("2 instances: choose");
      page.keys("dialog [name='" + id(one) + "']", Keys.SPACE);
      page.submit("Choose");
      page.shows(SHARED + " .sent", "2");
      page.press("Fault on OddApp#shared");
      page.has(".change-banner");
      assertThat(one.instance().faults()).hasSize(1);
      assertThat(two.instance().faults()).isEmpty();
      page.press("Switches");
      page.shows(Page.card("In force"), "on 1 of 2: " + id(one));
      page.press("Copy as a command");
      page.shows(".toasts", "Command copied");
      assertThat(page.clipboard()).contains("--agent http://" + id(one));

      page.press("Instances");
      page.press("Back to all: " + id(one));
      page.press("Switches");
      page.press("Feature " + OddApp.MARKUP);
      page.shows("[data-change=FEATURE]", "on 2 of 2");

      one.signal("STOP");
      try {
        page.shows("[data-change=FAULT]", "last known on " + id(one));
        page.press("Hang: OddApp#feature");
        page.shows(".toasts", "1 of 2 instances took the change", id(one));
        page.press("See which");
        page.shows(member(one), "No answer", "lacks fault");
        Axe.check(page);
      } finally {
        one.signal("CONT");
      }
      page.shows(member(one), "Answering");

      // Its replacement listens on another port, and has none of the changes.
      two.kill();
      try (App three = started(home)) {
        page.shows(member(three), "Out of line", "lacks the feature");
        page.press("Bring in line: " + id(three));
        page.shows(member(three), "Answering");
        assertThat(three.instance().liveChanges())
            .extracting(LiveChange::describe)
            .anyMatch(change -> change.startsWith("the feature"))
            .noneMatch(change -> change.endsWith("#shared"));
      }

      // A choice whose members have all left must not turn into a choice of all.
      page.script("location.hash = 'view=switches&instances=gone:7070'");
      page.shows("main", "gone:7070 left the fleet");
      assertThat(page.url()).contains("instances=gone");
      page.press("Back to all");
      page.has(SHARED);
    }
  }

  private static App started(Path home) {
    App app = Jvm.of(OddApp.class).home(home).start();
    app.call("feature");
    app.instance().status();
    return app;
  }

  private static String member(App app) {
    return "[data-instance='" + id(app) + "']";
  }

  private static String id(App app) {
    return URI.create(app.instanceFile().url().toString()).getAuthority();
  }
}
