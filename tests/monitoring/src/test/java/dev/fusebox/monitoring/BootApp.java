package dev.fusebox.monitoring;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Spring Boot on WebFlux, with Actuator, and Micrometer Tracing on Brave. It prints its spans. */
@EnableAutoConfiguration
@RestController
public class BootApp {
  private final Tracer tracer;

  BootApp(Tracer tracer) {
    this.tracer = tracer;
  }

  public static void main(String[] args) {
    SpringApplication.run(BootApp.class, args);
  }

  @GetMapping("/shop/{method}")
  String call(@PathVariable("method") String method) {
    return Shop.call(method);
  }

  @GetMapping("/inner/{method}")
  String callInASpan(@PathVariable("method") String method) {
    Span span = tracer.nextSpan().name("inner").start();
    try (Tracer.SpanInScope unused = tracer.withSpan(span)) {
      return Shop.call(method);
    } finally {
      span.end();
    }
  }

  @Bean
  static SpanHandler printer() {
    return new SpanHandler() {
      @Override
      public boolean end(TraceContext context, MutableSpan span, Cause cause) {
        var events = span.annotations().stream().map(Map.Entry::getValue).toList();
        System.out.println("span " + span.name() + " " + span.tags() + " " + events);
        return true;
      }
    };
  }
}
