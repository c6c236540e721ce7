package com.example.springshop;

import io.github.resilience4j.ratelimiter.RequestNotPermitted;
import io.github.resilience4j.ratelimiter.annotation.RateLimiter;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Routes that do no work, so that their guards' cost shows. Spring finds them by package. */
@RestController
public class Greetings {
  @GetMapping({"/hello/unguarded", "/hello/guarded", "/hello/refused"})
  public String hello() {
    return "Hello";
  }

  /** A controller of its own, so that the other is not behind a proxy. */
  @RestController
  public static class Limited {
    @GetMapping("/hello/resilience4j")
    @RateLimiter(name = "spent")
    public String hello() {
      return "Hello";
    }

    /** Without it, each refusal would be logged as an error and answered with a 500. */
    @ExceptionHandler(RequestNotPermitted.class)
    public ResponseEntity<String> refused() {
      return ResponseEntity.status(429).body("Too Many Requests");
    }
  }
}
