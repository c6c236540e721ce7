package dev.fusebox.page;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.SettingsChange;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdaptiveLimitIT extends WithShop {
  @Test
  void theLimitIsDrawnUnderTheLatencyWithTheReasonForItsMove() {
    String target = "com.example.shop.Inventory#price";
    Map<String, String> guards =
        Map.of("bulkhead.value", "50", "bulkhead.adaptive", "true", "timeout.value", "5ms");
    shop.get("/prices/42");
    agent.set(new SettingsChange(target, guards, null, null));
    agent.addFault(FaultSpec.on(target).delay(Duration.ofSeconds(1)).build());
    for (int i = 0; i < 10; i++) {
      shop.get("/prices/42");
    }

    try (Page page = open(Page.target(target))) {
      page.shows(".track-head", "Latency", "Adaptive limit", "calls at once");
      page.shows(
          Page.card("Guards"), "Adaptive bulkhead", "up to 50", "50 → 1: most calls timed out");
      page.has(".span[title*='most calls timed out']");
    }
  }
}
