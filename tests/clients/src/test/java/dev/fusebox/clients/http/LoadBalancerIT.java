package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.WebServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.TargetPattern;
import feign.Client;
import feign.Request;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.DefaultResponse;
import org.springframework.cloud.client.loadbalancer.LoadBalancerClientsProperties;
import org.springframework.cloud.client.loadbalancer.LoadBalancerInterceptor;
import org.springframework.cloud.client.loadbalancer.reactive.ReactiveLoadBalancer;
import org.springframework.cloud.client.loadbalancer.reactive.ReactorLoadBalancerExchangeFilterFunction;
import org.springframework.cloud.loadbalancer.blocking.client.BlockingLoadBalancerClient;
import org.springframework.cloud.loadbalancer.support.LoadBalancerClientFactory;
import org.springframework.cloud.openfeign.loadbalancer.FeignBlockingLoadBalancerClient;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

class LoadBalancerIT {
  @AutoClose private final WebServer first = new WebServer(false, false);
  @AutoClose private final WebServer second = new WebServer(false, false);
  private final AtomicInteger turn = new AtomicInteger();

  /** Every service has both servers in turn, and its name in capitals, as Eureka gives it. */
  private final LoadBalancerClientFactory registry =
      new LoadBalancerClientFactory(new LoadBalancerClientsProperties()) {
        @Override
        public ReactiveLoadBalancer<ServiceInstance> getInstance(String service) {
          return request -> {
            int port = (turn.getAndIncrement() % 2 == 0 ? first : second).port();
            String id = service.toUpperCase(Locale.ROOT);
            return Mono.just(
                new DefaultResponse(
                    new DefaultServiceInstance(id + port, id, "127.0.0.1", port, false)));
          };
        }

        @Override
        public <T> Map<String, T> getInstances(String service, Class<T> type) {
          return Map.of();
        }
      };

  private final BlockingLoadBalancerClient balancer = new BlockingLoadBalancerClient(registry);

  @Test
  @SuppressWarnings("removal") // Many applications still use RestTemplate.
  void everyClientsCallsHaveTheServicesName() throws Exception {
    String url = "http://visits-service/pets/7";
    RestTemplate template = new RestTemplate();
    template.getInterceptors().add(new LoadBalancerInterceptor(balancer));
    template.getForObject(url, String.class);
    RestClient.create(template).get().uri(url).retrieve().body(String.class);
    WebClient.builder()
        .filter(new ReactorLoadBalancerExchangeFilterFunction(registry, List.of()))
        .build()
        .get()
        .uri(url)
        .retrieve()
        .bodyToMono(String.class)
        .block();
    feign(url);

    Agent.eventually(
        () ->
            assertThat(Agent.INSTANCE.targets("http:visits-service/*"))
                .singleElement()
                .satisfies(
                    target -> {
                      assertThat(target.name()).isEqualTo("http:visits-service/pets/*");
                      assertThat(target.outcomes().ok()).isEqualTo(4);
                      assertThat(target.addresses())
                          .containsExactly(address(first), address(second));
                      assertThat(target.matches(TargetPattern.parse(first.target()))).isTrue();
                    }));
    assertThat(Agent.INSTANCE.targets(first.target()))
        .extracting(TargetStats::name)
        .containsExactly("http:visits-service/pets/*");
  }

  @Test
  void aFaultOnTheNameHitsEveryInstanceAndOneOnAnAddressHitsThatInstance() throws Exception {
    String url = "http://vets/all";
    assertThat(Agent.under(FaultSpec.on(first.target()).status(502), () -> twice(url)))
        .containsExactly(502, 200);
    assertThat(Agent.under(FaultSpec.on("http:vets/*").status(502), () -> twice(url)))
        .containsExactly(502, 502);
    try (Agent.Lease fault = Agent.inject(FaultSpec.on(second.target()).status(502))) {
      assertThat(Agent.INSTANCE.faults())
          .filteredOn(each -> each.id().equals(fault.id()))
          .flatExtracting(each -> each.matched())
          .containsExactly("http:vets/all");
    }
  }

  @Test
  void servicesThatShareAnAddressStayApart() throws Exception {
    twice("http://owners/all");
    assertThat(
            Agent.under(
                FaultSpec.on("http:owners/*").status(502),
                () -> List.of(twice("http://bills/all"), twice("http://owners/all"))))
        .containsExactly(List.of(200, 200), List.of(502, 502));
  }

  private List<Integer> twice(String url) throws IOException {
    return List.of(feign(url), feign(url));
  }

  @SuppressWarnings("deprecation") // Its successor is not in Feign 11.
  private int feign(String url) throws IOException {
    Client client =
        new FeignBlockingLoadBalancerClient(
            new Client.Default(null, null), balancer, registry, List.of());
    Request request = Request.create(Request.HttpMethod.GET, url, Map.of(), null, null, null);
    try (var response = client.execute(request, new Request.Options())) {
      return response.status();
    }
  }

  private static String address(WebServer server) {
    return "127.0.0.1:" + server.port();
  }
}
