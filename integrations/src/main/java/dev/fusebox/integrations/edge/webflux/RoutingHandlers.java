package dev.fusebox.integrations.edge.webflux;

import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Names and admits a request once WebFlux has found its handler, and before the handler runs. */
public final class RoutingHandlers implements Handlers {
  private static final String GATEWAY_ROUTE =
      "org.springframework.cloud.gateway.support.ServerWebExchangeUtils.gatewayRoute";

  /** An injected exception that waits for the place where {@code @ExceptionHandler}s see it. */
  private static final String INJECTED = "dev.fusebox.injected";

  private final MethodHandle dispatch;

  /** Spring Cloud Gateway's {@code Route.getId}, once a gateway's route has been seen. */
  private volatile @Nullable Method routeId;

  private final Internals internals;

  public RoutingHandlers(Internals internals) throws ReflectiveOperationException {
    this.internals = internals;
    this.dispatch = internals.lookupIn(DispatcherHandler.class).unreflect(dispatchMethod());
  }

  private static Method dispatchMethod() throws NoSuchMethodException {
    for (Method method : DispatcherHandler.class.getDeclaredMethods()) {
      if (Set.of("invokeHandler", "handleRequestWith").contains(method.getName())) {
        return method;
      }
    }
    throw new NoSuchMethodException("DispatcherHandler#handleRequestWith");
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    return switch (role) {
      case "dispatch" -> (self, args) -> dispatch(self, (ServerWebExchange) args[0], args[1]);
      case "controller" ->
          (self, args) ->
              ((ServerWebExchange) args[2]).getAttributes().remove(INJECTED)
                      instanceof Throwable injected
                  ? Answer.returning(Mono.error(injected))
                  : null;
      default -> router(hooked);
    };
  }

  private @Nullable Exit dispatch(Object dispatcher, ServerWebExchange exchange, Object handler)
      throws ReflectiveOperationException {
    RouteCall call = Exchanges.call(exchange);
    if (call == null || call.isAdmitted()) {
      return null;
    }
    Object gatewayRoute = exchange.getAttributes().get(GATEWAY_ROUTE);
    if (gatewayRoute != null) {
      call.id(idOf(gatewayRoute));
    } else {
      name(call, exchange, HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
    }
    Mono<?> instead =
        Admissions.admit(
            call,
            exchange,
            name ->
                exchange.getAttributes().get(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE)
                        instanceof Map<?, ?> variables
                    ? (String) variables.get(name)
                    : null,
            new Dispatch(dispatch, dispatcher, exchange, handler));
    return instead == null ? null : Answer.returning(instead);
  }

  /** Calls the dispatcher again, which this time finds the request admitted. */
  private record Dispatch(
      MethodHandle dispatch, Object dispatcher, ServerWebExchange exchange, Object handler)
      implements Admissions.RouteHandler {
    @Override
    public @Nullable ClassLoader loader() {
      return (handler instanceof HandlerMethod method ? method.getBeanType() : handler.getClass())
          .getClassLoader();
    }

    @Override
    public Mono<?> run(@Nullable Throwable injected) {
      if (injected != null && !(handler instanceof HandlerMethod)) {
        return Mono.error(injected);
      } else if (injected != null) {
        exchange.getAttributes().put(INJECTED, injected);
      }
      try {
        return (Mono<?>) dispatch.invoke(dispatcher, exchange, handler);
      } catch (Throwable thrown) {
        return Mono.error(thrown);
      }
    }
  }

  private String idOf(Object route) throws ReflectiveOperationException {
    Method getter = routeId;
    if (getter == null) {
      getter = route.getClass().getMethod("getId");
      routeId = getter;
    }
    return (String) getter.invoke(route);
  }

  private static void name(RouteCall call, ServerWebExchange exchange, String patternAttribute) {
    Object pattern = exchange.getAttributes().get(patternAttribute);
    if (pattern == null) {
      call.byPath(exchange.getRequest().getURI().getPath());
    } else {
      call.template(exchange.getRequest().getPath().contextPath().value(), pattern.toString());
    }
  }

  /** A router function that is served without a dispatcher is served through {@link Admitting}. */
  private Handler router(Class<?> hooked) throws ReflectiveOperationException {
    VarHandle routerField = internals.field(hooked, "routerFunction");
    VarHandle strategiesField = internals.field(hooked, "strategies");
    return (self, args) -> {
      RouterFunction<?> router = (RouterFunction<?>) routerField.get(self);
      ServerWebExchange exchange = (ServerWebExchange) args[0];
      RouteCall call = Exchanges.call(exchange);
      if (call == null || router instanceof Admitting) {
        return null;
      }
      HandlerStrategies strategies = (HandlerStrategies) strategiesField.get(self);
      return Answer.returning(
          RouterFunctions.toWebHandler(new Admitting(router, call), strategies).handle(exchange));
    };
  }

  private record Admitting(RouterFunction<?> router, RouteCall call)
      implements RouterFunction<ServerResponse> {
    @Override
    public Mono<HandlerFunction<ServerResponse>> route(ServerRequest request) {
      return router.route(request).map(handler -> matched -> handle(handler, matched));
    }

    private Mono<ServerResponse> handle(HandlerFunction<?> handler, ServerRequest request) {
      name(call, request.exchange(), RouterFunctions.MATCHING_PATTERN_ATTRIBUTE);
      Routed routed = new Routed(handler, request);
      Mono<?> instead =
          Admissions.admit(
              call, request.exchange(), name -> request.pathVariables().get(name), routed);
      return (instead != null ? instead : routed.run(null)).cast(ServerResponse.class);
    }
  }

  private record Routed(HandlerFunction<?> handler, ServerRequest request)
      implements Admissions.RouteHandler {
    @Override
    public @Nullable ClassLoader loader() {
      return handler.getClass().getClassLoader();
    }

    @Override
    public Mono<?> run(@Nullable Throwable injected) {
      return injected == null ? handler.handle(request) : Mono.error(injected);
    }
  }
}
