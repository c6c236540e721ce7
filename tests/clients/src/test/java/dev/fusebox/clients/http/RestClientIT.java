package dev.fusebox.clients.http;

import org.junit.jupiter.api.Test;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;

class RestClientIT extends FrameworkSuite {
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
}
