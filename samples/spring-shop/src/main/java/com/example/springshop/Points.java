package com.example.springshop;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Service;

/** Loyalty points, in Redis. The shop can do without them. */
@Service
public class Points {
  private final StringRedisTemplate redis;

  public Points(StringRedisTemplate redis) {
    this.redis = redis;
  }

  @RateLimited("100000/s")
  @CircuitBreaker(name = "points", window = "10", minCalls = 5, openFor = "10s")
  @Fallback("noPoints")
  public long of(String customer) {
    String points = redis.opsForValue().get("points:" + customer);
    return points == null ? 0 : Long.parseLong(points);
  }

  @CircuitBreaker(name = "points", window = "10", minCalls = 5, openFor = "10s")
  @Fallback("noPoints")
  public long award(String customer) {
    Long points = redis.opsForValue().increment("points:" + customer, 10);
    return points == null ? 0 : points;
  }

  long noPoints(String customer) {
    return 0;
  }
}
