package dev.fusebox.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.core.guard.limiter.LimiterKind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ApplicationTest {
  private final Application server = new Application(null);
  private final Application shop = new Application(server);
  private final Application blog = new Application(server);

  private static String limitNamedApi(Application application, String rate) {
    Declaration limit =
        new Declaration(LimiterKind.KIND, Map.of("value", rate, "name", "api"), "a/B");
    return new MethodSettings("a.B#c()", List.of(), List.of(limit), List.of(), application)
        .sharedNames()
        .get(0);
  }

  @Test
  void twoWebApplicationsNeverShareAName() {
    assertThat(limitNamedApi(shop, "5/h")).isNotEqualTo(limitNamedApi(blog, "5/h"));
  }

  @Test
  void aNameMeansOneGuardWithinALoaderWhateverItsSettings() {
    assertThat(limitNamedApi(shop, "5/h")).isEqualTo(limitNamedApi(shop, "9/s"));
  }

  @Test
  void aLibraryInTheParentLoaderSharesAnEqualGuardWhicheverLoadsFirst() {
    assertThat(limitNamedApi(shop, "5/h")).isEqualTo(limitNamedApi(server, "5/h"));
    assertThat(limitNamedApi(blog, "5/h")).isEqualTo(limitNamedApi(server, "5/h"));
  }

  @Test
  void aParentsGuardWithOtherSettingsIsAnotherGuard() {
    assertThat(limitNamedApi(server, "9/s")).isNotEqualTo(limitNamedApi(shop, "5/h"));
  }
}
