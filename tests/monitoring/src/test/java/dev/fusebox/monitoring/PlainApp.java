package dev.fusebox.monitoring;

import dev.fusebox.harness.Puppet;
import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.List;
import java.util.StringJoiner;

/** An application that sets up Micrometer and OpenTelemetry's SDK by hand. */
public final class PlainApp {
  private static final MeterRegistry FIRST = new SimpleMeterRegistry();
  private static final MeterRegistry SECOND = new SimpleMeterRegistry();
  private static final MeterRegistry ALONE = new SimpleMeterRegistry();
  private static final MeterRegistry BOTH = new CompositeMeterRegistry().add(FIRST).add(SECOND);
  private static final Tracer TRACER =
      SdkTracerProvider.builder()
          .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
          .build()
          .get("test");

  private PlainApp() {}

  public static void main(String[] args) throws Exception {
    BOTH.config().commonTags("shop", "north");
    Puppet.serve(PlainApp.class);
  }

  static String call(String method) {
    BOTH.counter("own").increment();
    return Shop.call(method);
  }

  /** Every meter of a registry, as {@code name{tag=value}=measurement/measurement;}. */
  static String meters(String registry) {
    StringBuilder all = new StringBuilder();
    int index = List.of("first", "second", "alone").indexOf(registry);
    for (Meter meter : List.of(FIRST, SECOND, ALONE).get(index).getMeters()) {
      StringJoiner tags = new StringJoiner(",", "{", "}=");
      meter.getId().getTags().forEach(tag -> tags.add(tag.getKey() + "=" + tag.getValue()));
      StringJoiner values = new StringJoiner("/", "", ";");
      for (Measurement measurement : meter.measure()) {
        values.add(Double.toString(measurement.getValue()));
      }
      all.append(meter.getId().getName()).append(tags).append(values);
    }
    return all.toString();
  }

  /** Calls a method some times in one span, and gives the span's attributes and events. */
  static String traced(String method, String times) {
    Span span = TRACER.spanBuilder("work").startSpan();
    callIn(span, method, Integer.parseInt(times));
    SpanData data = ((ReadableSpan) span).toSpanData();
    StringJoiner events = new StringJoiner(" ");
    data.getEvents().forEach(event -> events.add(event.getName() + event.getAttributes()));
    return data.getAttributes().asMap() + " | " + events;
  }

  static void tracedByTheAgent(String method) {
    callIn(GlobalOpenTelemetry.getTracer("test").spanBuilder("work").startSpan(), method, 1);
  }

  private static void callIn(Span span, String method, int times) {
    try (Scope unused = span.makeCurrent()) {
      for (int i = 0; i < times; i++) {
        Shop.call(method);
      }
    } finally {
      span.end();
    }
  }
}
