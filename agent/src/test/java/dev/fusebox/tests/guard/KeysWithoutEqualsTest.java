package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Bulkhead;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.agent.engine.Woven;
import java.time.DayOfWeek;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings("UnusedVariable")
class KeysWithoutEqualsTest {
  static final class User {
    final String id = "ann";
  }

  static class Entity {}

  record Order(User user) {}

  static class Service {
    @RateLimited(value = "9/m", per = "k")
    void user(@Key("k") User user) {}

    @Bulkhead(value = 1, per = "k")
    void users(@Key("k") User[] users) {}

    @RateLimited(value = "9/m", per = "k")
    void order(@Key(value = "k", property = "user") Order order) {}

    @RateLimited(value = "9/m", per = "k")
    void byId(@Key(value = "k", property = "id") User user) {}

    @RateLimited(value = "9/m", per = "k")
    void text(@Key("k") StringBuilder text) {}

    @RateLimited(value = "9/m", per = "k")
    void anything(@Key("k") Object key) {}
  }

  @Test
  void aTypeThatShowsItIsUnusable() {
    Service service = new Service();

    assertThatThrownBy(() -> service.user(new User()))
        .hasMessageContainingAll("User lacks equals", "@Key(property");
    assertThatThrownBy(() -> service.users(new User[0])).hasMessageContaining("lacks equals");
    assertThatThrownBy(() -> service.order(new Order(null))).hasMessageContaining("lacks equals");
    service.byId(new User());
    service.text(new StringBuilder());
  }

  @Test
  void anyOtherIsListedWhenItsFirstObjectArrives() {
    Service service = new Service();
    int before = rig().problems().size();
    service.anything(DayOfWeek.MONDAY);
    service.anything(String.class);
    service.anything(new int[] {1});
    assertThat(rig().problems()).hasSize(before);

    service.anything(new Entity());

    assertThat(rig().problems())
        .anyMatch(problem -> problem.contains("Entity: it is used as a key"));
  }
}
