package dev.fusebox.integrations.client.loadbalancer;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ServiceNames;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.lang.reflect.Method;
import java.net.URI;

/** Notes the service of each instance that the load balancer sends a request to. */
public final class LoadBalancerHandlers implements Handlers {
  private final ServiceNames services;

  public LoadBalancerHandlers(ClientCalls calls) {
    services = calls.services();
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    // A gateway's URL holds the gateway's own host, so only the instance knows the service's name.
    Method serviceId =
        Class.forName(
                "org.springframework.cloud.client.ServiceInstance", false, hooked.getClassLoader())
            .getMethod("getServiceId");
    return (self, args) ->
        (returned, thrown) -> {
          if (returned instanceof URI url
              && url.getHost() != null
              && serviceId.invoke(args[0]) instanceof String service) {
            services.chosen(
                service, url.getHost(), ClientCalls.port(url.getScheme(), url.getPort()));
          }
          return null;
        };
  }
}
