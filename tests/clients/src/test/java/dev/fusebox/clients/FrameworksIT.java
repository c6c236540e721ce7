package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Observed;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import feign.Feign;
import feign.FeignException;
import feign.Param;
import feign.RequestLine;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

/** Frameworks need no hooks of their own: the client beneath them is the target. */
class FrameworksIT {
  interface Points {
    @RequestLine("GET /points/{user}")
    String of(@Param("user") int user);
  }

  @AutoClose private final WebServer server = new WebServer(false, false);
  private final String url = server.uri("/points/7").toString();

  @Test
  @SuppressWarnings({"deprecation", "removal"}) // Applications will use it for years yet.
  void restTemplate() throws Exception {
    RestTemplate template = new RestTemplate();

    appearsAndFails(() -> template.getForObject(url, String.class), HttpServerErrorException.class);
  }

  @Test
  void restClientOverTheJdkClient() throws Exception {
    RestClient client =
        RestClient.builder().requestFactory(new JdkClientHttpRequestFactory()).build();

    appearsAndFails(
        () -> client.get().uri(url).retrieve().body(String.class), HttpServerErrorException.class);
  }

  @Test
  void restClientOverApache() throws Exception {
    RestClient client =
        RestClient.builder().requestFactory(new HttpComponentsClientHttpRequestFactory()).build();

    appearsAndFails(
        () -> client.get().uri(url).retrieve().body(String.class), HttpServerErrorException.class);
  }

  @Test
  void feign() throws Exception {
    Points points = Feign.builder().target(Points.class, server.uri("").toString());

    appearsAndFails(() -> points.of(7), FeignException.BadGateway.class);
  }

  @Observed
  private static String lookUp(Callable<String> call) throws Exception {
    return call.call();
  }

  private void appearsAndFails(Callable<String> call, Class<? extends Exception> failure)
      throws Exception {
    String name = "http:127.0.0.1:" + server.port() + "/points/*";

    assertThat(lookUp(call)).isEqualTo("fine");
    assertThatThrownBy(() -> Agent.under(FaultSpec.on(name).status(502).body("no upstream"), call))
        .isInstanceOf(failure)
        .hasMessageContaining("no upstream");

    assertThat(server.received()).isEqualTo(1);
    Agent.eventually(
        () ->
            assertThat(Agent.targets(server.target()))
                .extracting(TargetStats::calls)
                .containsExactly(2L));
    assertThat(Agent.targets("*FrameworksIT#lookUp").get(0).dependencies()).contains(name);
  }
}
