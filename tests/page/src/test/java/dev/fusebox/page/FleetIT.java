package dev.fusebox.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class FleetIT {
  private static final String SHARED = Page.row("OddApp#shared");

  @Test
  void onePageAddsUpAFleetChangesChosenInstancesAndSaysWhoMissedAChange() throws IOException {
    try (App one = Jvm.of(OddApp.class).start();
        App two = Jvm.of(OddApp.class).start();
        App fleet =
            Cli.command(
                    Scratch.folder(),
                    "dashboard",
                    "--port",
                    "0",
                    "--agent",
                    one.instanceFile().link(),
                    "--agent",
                    two.instanceFile().link())
                .start();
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
      page.has(".fault-banner");
      assertThat(one.instance().faults()).hasSize(1);
      assertThat(two.instance().faults()).isEmpty();
      page.press("Switches");
      page.shows(Page.card("Active faults"), "On 1 of 2 instances", "not on " + id(two));

      page.press("Instances");
      page.press("Back to all: " + id(one));
      String dead = id(two);
      two.kill();
      page.press("Overview");
      page.press("Fault on OddApp#feature");
      page.shows(".toasts", "1 of 2 instances took the change", dead);
      page.press("See which");
      page.shows("[data-instance='" + dead + "']", "No answer", "did not take");
      Axe.check(page);

      // A choice whose members have all left must not turn into a choice of all.
      page.script("location.hash = 'view=switches&instances=gone:7070'");
      page.shows("main", "gone:7070 left the fleet");
      assertThat(page.url()).contains("instances=gone");
      page.press("Back to all");
      page.has(SHARED);
    }
  }

  private static String id(App app) {
    return URI.create(app.instanceFile().url().toString()).getAuthority();
  }
}
