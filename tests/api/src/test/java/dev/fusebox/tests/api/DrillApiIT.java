package dev.fusebox.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.harness.Child;
import dev.fusebox.harness.SampleShop;
import java.net.URI;
import org.junit.jupiter.api.Test;

class DrillApiIT {
  @Test
  void aDrillRunsAloneAndLeavesAReportAndNoFaultWhenCancelled() {
    try (SampleShop shop = SampleShop.start()) {
      Api api = new Api(shop.app().instanceFile().url(), shop.app().instanceFile().token());
      String order =
          "{'kind': 'fallback', 'target': '*Points#balance', 'url': '"
              + shop.url("/points/7")
              + "', 'headers': {'Authorization': 'hush-hush'}, 'rate': '20/s'}";
      assertThat(
              api.json("POST", "/api/drills", order.replace("fallback", "falback"), 400)
                  .get("detail")
                  .asText())
          .contains("fallback");

      String drill =
          "/api/drills/" + api.json("POST", "/api/drills", order, 202).get("id").asText();
      api.json("POST", "/api/drills", order, 409);
      // On a starved machine the drill gives up before it injects anything.
      await()
          .atMost(Child.PATIENCE)
          .until(
              () ->
                  !api.get("/api/faults").isEmpty() || api.get(drill).get("hasReport").asBoolean());
      api.json("DELETE", drill, "", 204);
      await().atMost(Child.PATIENCE).until(() -> api.get(drill).get("hasReport").asBoolean());

      assertThat(api.get("/api/faults")).isEmpty();
      assertThat(api.get(drill).get("progress")).isNotEmpty();
      assertThat(api.get("/api/drills").toString()).doesNotContain("RUNNING", "hush-hush");
      assertThat(api.send("GET", drill + "/report", "").body())
          .contains("<html", "Points#balance")
          .doesNotContain("hush-hush");
      assertThat(api.get("/api/targets").findValuesAsText("name"))
          .as("the drill's own load")
          .noneMatch(name -> name.contains(URI.create(shop.url("/")).getAuthority()));
    }
  }
}
