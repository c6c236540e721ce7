package dev.fusebox.integrations.client.loadbalancer;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/**
 * Hooks the one method that puts a chosen instance's address into a URL. RestTemplate, RestClient,
 * WebClient, Feign and Gateway all use it.
 */
public final class LoadBalancerHooks {
  private LoadBalancerHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Spring Cloud LoadBalancer",
            "dev.fusebox.integrations.client.loadbalancer.LoadBalancerHandlers",
            Hook.on(
                "org.springframework.cloud.client.loadbalancer.LoadBalancerUriTools",
                "reconstructURI(Lorg/springframework/cloud/client/ServiceInstance;Ljava/net/URI;)",
                "chosen")));
  }
}
