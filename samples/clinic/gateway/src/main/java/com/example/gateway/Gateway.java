package com.example.gateway;

import static org.springframework.web.reactive.function.server.RequestPredicates.path;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;

/** Starts the gateway. The route that it proxies is in {@code application.yaml}. */
@SpringBootApplication
public class Gateway {
  public static void main(String[] args) {
    SpringApplication.run(Gateway.class, args);
  }

  @Bean
  @LoadBalanced
  WebClient.Builder loadBalancedClients() {
    return WebClient.builder();
  }

  /** Where the proxied route's breaker sends a request that failed or was refused. */
  @Bean
  RouterFunction<ServerResponse> unavailable() {
    return route(
        path("/unavailable"),
        request ->
            ServerResponse.status(HttpStatus.SERVICE_UNAVAILABLE)
                .bodyValue("The clinic's records are unavailable."));
  }
}
