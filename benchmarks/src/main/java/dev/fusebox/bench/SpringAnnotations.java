package dev.fusebox.bench;

import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.ratelimiter.annotation.RateLimiter;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerAspect;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerConfigurationProperties;
import io.github.resilience4j.spring6.fallback.FallbackExecutor;
import io.github.resilience4j.spring6.fallback.configure.FallbackConfiguration;
import io.github.resilience4j.spring6.ratelimiter.configure.RateLimiterAspect;
import io.github.resilience4j.spring6.ratelimiter.configure.RateLimiterConfigurationProperties;
import io.github.resilience4j.spring6.spelresolver.SpelResolver;
import io.github.resilience4j.spring6.spelresolver.configure.SpelResolverConfiguration;
import java.util.List;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.EnableAspectJAutoProxy;

/** Resilience4j's annotations on a Spring bean, with its own aspects and no histogram. */
@State(Scope.Benchmark)
public class SpringAnnotations {
  private final RateLimiterRegistry limiters = RateLimiterRegistry.of(Resilience4jCore.LIMITER);
  private final CircuitBreakerRegistry breakers =
      CircuitBreakerRegistry.of(Resilience4jCore.BREAKER);
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  Service service;

  /** The guarded bean. */
  public static class Service {
    @RateLimiter(name = "bench")
    @CircuitBreaker(name = "bench", fallbackMethod = "fallback")
    public long call(long input) {
      return Work.body(input);
    }

    public long fallback(long input, Throwable cause) {
      throw Work.unexpected(cause);
    }
  }

  @EnableAspectJAutoProxy
  static class Proxies {}

  @Setup
  public void start() {
    context.register(
        Proxies.class, SpelResolverConfiguration.class, FallbackConfiguration.class, Service.class);
    context.registerBean(
        CircuitBreakerAspect.class,
        () ->
            new CircuitBreakerAspect(
                new CircuitBreakerConfigurationProperties(),
                breakers,
                List.of(),
                context.getBean(FallbackExecutor.class),
                context.getBean(SpelResolver.class)));
    context.registerBean(
        RateLimiterAspect.class,
        () ->
            new RateLimiterAspect(
                limiters,
                new RateLimiterConfigurationProperties(),
                List.of(),
                context.getBean(FallbackExecutor.class),
                context.getBean(SpelResolver.class)));
    context.refresh();
    service = context.getBean(Service.class);
  }

  @TearDown
  public void stop() {
    context.close();
    if (limiters.find("bench").isEmpty() || breakers.find("bench").isEmpty()) {
      throw new IllegalStateException("the aspects did not apply");
    }
  }
}
