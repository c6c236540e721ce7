package dev.fusebox.page;

import static dev.fusebox.page.Page.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.harness.SampleShop;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Tests that share one shop. Each finds it with no fault, no live change and fresh guards. */
abstract class WithShop {
  static final String READ_TOKEN = "only-for-onlookers-0123456789";
  static final String BALANCE = "com.example.shop.Points#balance";
  static final String PRODUCTS = "com.example.shop.Catalog#products";

  static final SampleShop shop = SampleShop.start(jvm -> jvm.option("readToken", READ_TOKEN));
  static final Instance agent = shop.instance();

  static Page open(String parameters) {
    return Page.open(shop.app(), parameters);
  }

  /** The dependency behind {@link #BALANCE}, which is a target once it has been called. */
  static String pointsService() {
    eventually(
        () -> {
          shop.get("/points/7");
          assertThat(shop.app().target("Points#balance").dependencies()).isNotEmpty();
        });
    return shop.app().target("Points#balance").dependencies().get(0);
  }

  @AfterEach
  void undoEveryChange() {
    agent.stopAll();
    agent.liveSettings().stream()
        .map(Setting::target)
        .distinct()
        .forEach(target -> agent.unset(target, List.of()));
    agent.liveChanges().forEach(change -> change.undoOn(agent));
    agent.switchFeature(new FeatureChange("recommendations", true, null, null));
    agent.shed(new ShedChange(Switches.Level.LOW, 0, null, null));
    agent.resetGuards();
  }
}
