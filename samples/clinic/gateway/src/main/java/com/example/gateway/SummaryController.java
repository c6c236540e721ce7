package com.example.gateway;

import java.util.List;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreakerFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Joins two calls to the visits service. It needs the pet, and can do without the visits. */
@RestController
public class SummaryController {
  record Pet(String name) {}

  record Visit(String reason) {}

  /** A pet's name, and why it has been seen. */
  public record Summary(String name, List<String> visits) {}

  private final WebClient service;
  private final ReactiveCircuitBreaker breaker;

  SummaryController(WebClient.Builder clients, ReactiveCircuitBreakerFactory<?, ?> breakers) {
    service = clients.baseUrl("http://visits-service").build();
    breaker = breakers.create("summary");
  }

  @GetMapping("/summary/{id}")
  public Mono<Summary> summary(@PathVariable int id) {
    return pet(id).flatMap(pet -> reasons(id).map(reasons -> new Summary(pet.name(), reasons)));
  }

  private Mono<Pet> pet(int id) {
    return service.get().uri("/pets/{id}", id).retrieve().bodyToMono(Pet.class);
  }

  private Mono<List<String>> reasons(int id) {
    Mono<List<String>> reasons =
        service
            .get()
            .uri("/pets/{id}/visits", id)
            .retrieve()
            .bodyToFlux(Visit.class)
            .map(Visit::reason)
            .collectList();
    return breaker.run(reasons, failure -> Mono.just(List.of()));
  }
}
