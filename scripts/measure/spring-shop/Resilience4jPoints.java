package com.example.springshop;

import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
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
import java.time.Duration;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Service;

/**
 * The sample's {@link Points} with the same guards from Resilience4j. Spring finds it by package.
 */
@Primary
@Service
public class Resilience4jPoints extends Points {
  public Resilience4jPoints(StringRedisTemplate redis) {
    super(redis);
  }

  @Override
  @RateLimiter(name = "points")
  @CircuitBreaker(name = "points", fallbackMethod = "none")
  public long of(String customer) {
    return super.of(customer);
  }

  public long none(String customer, Exception cause) {
    return 0;
  }

  @Configuration(proxyBeanMethods = false)
  @Import({SpelResolverConfiguration.class, FallbackConfiguration.class})
  static class Aspects {
    @Bean
    CircuitBreakerAspect breakers(FallbackExecutor fallbacks, SpelResolver names) {
      var config = CircuitBreakerConfig.custom().slidingWindowSize(10).minimumNumberOfCalls(5);
      return new CircuitBreakerAspect(
          new CircuitBreakerConfigurationProperties(),
          CircuitBreakerRegistry.of(config.build()),
          List.of(),
          fallbacks,
          names);
    }

    @Bean
    RateLimiterAspect limiters(FallbackExecutor fallbacks, SpelResolver names) {
      var config =
          RateLimiterConfig.custom()
              .limitForPeriod(100_000)
              .limitRefreshPeriod(Duration.ofSeconds(1))
              .timeoutDuration(Duration.ZERO);
      var registry = RateLimiterRegistry.of(config.build());
      registry.rateLimiter(
          "spent", config.limitForPeriod(1).limitRefreshPeriod(Duration.ofHours(1)).build());
      return new RateLimiterAspect(
          registry, new RateLimiterConfigurationProperties(), List.of(), fallbacks, names);
    }
  }
}
