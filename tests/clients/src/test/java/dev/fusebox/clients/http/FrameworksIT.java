package dev.fusebox.clients.http;

import feign.Feign;
import feign.FeignException;
import feign.Param;
import feign.RequestLine;
import org.junit.jupiter.api.Test;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestTemplate;

class FrameworksIT extends FrameworkSuite {
  interface Points {
    @RequestLine("GET /points/{user}")
    String of(@Param("user") int user);
  }

  @Test
  @SuppressWarnings({"deprecation", "removal"}) // Applications will use it for years yet.
  void restTemplate() throws Exception {
    RestTemplate template = new RestTemplate();

    appearsAndFails(() -> template.getForObject(url, String.class), HttpServerErrorException.class);
  }

  @Test
  void feign() throws Exception {
    Points points = Feign.builder().target(Points.class, server.uri("").toString());

    appearsAndFails(() -> points.of(7), FeignException.BadGateway.class);
  }
}
