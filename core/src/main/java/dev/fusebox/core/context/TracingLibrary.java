package dev.fusebox.core.context;

import static dev.fusebox.core.context.LibraryHandles.method;
import static java.lang.invoke.MethodHandles.filterReturnValue;

import dev.fusebox.core.request.InboundRequest;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A library that has a current span, in the order in which they are asked. Micrometer Tracing runs
 * on OpenTelemetry or on Brave, and makes its spans current in them.
 *
 * <p>The first three handles of each give a span's id, set an attribute and add an event. The rest
 * are its own.
 */
@SuppressWarnings("ImmutableEnumChecker") // The cache never changes what a constant does.
enum TracingLibrary {
  OPEN_TELEMETRY(
      "io.opentelemetry.api.trace.Span",
      "io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.Span") {
    @Override
    MethodHandle[] link(Class<?> span) throws Throwable {
      String name = span.getName().replace("trace.Span", "common.Attributes");
      Class<?> attributes = Class.forName(name, false, span.getClassLoader());
      MethodHandle newBuilder = method(attributes, "builder");
      Class<?> builder = newBuilder.type().returnType();
      return new MethodHandle[] {
        chain(span, "getSpanContext", "getSpanId"),
        method(span, "setAttribute", String.class, String.class),
        method(span, "addEvent", String.class, attributes),
        method(span, "current"),
        method(span, "isRecording"),
        newBuilder,
        method(builder, "put", String.class, String.class),
        method(builder, "build")
      };
    }

    @Override
    @Nullable Object recordingSpan(MethodHandle[] handles) throws Throwable {
      Object span = handles[3].invoke();
      return (boolean) handles[4].invoke(span) ? span : null;
    }

    @Override
    void addEvent(MethodHandle[] handles, Object span, String name, Map<String, String> attributes)
        throws Throwable {
      Object builder = handles[5].invoke();
      for (Map.Entry<String, String> attribute : attributes.entrySet()) {
        handles[6].invoke(builder, attribute.getKey(), attribute.getValue());
      }
      handles[2].invoke(span, name, handles[7].invoke(builder));
    }
  },

  BRAVE("brave.Tracing") {
    @Override
    MethodHandle[] link(Class<?> tracing) throws Throwable {
      MethodHandle tracer = method(tracing, "currentTracer");
      MethodHandle current = method(tracer.type().returnType(), "currentSpan");
      Class<?> span = current.type().returnType();
      return new MethodHandle[] {
        chain(span, "context", "spanIdString"),
        method(span, "tag", String.class, String.class),
        method(span, "annotate", String.class),
        tracer,
        current,
        method(span, "isNoop")
      };
    }

    @Override
    @Nullable Object recordingSpan(MethodHandle[] handles) throws Throwable {
      return spanOf(handles, handles[3].invoke());
    }
  },

  /** In WebFlux no span is current by default, so this takes that of the whole request. */
  MICROMETER("io.micrometer.tracing.handler.TracingObservationHandler$TracingContext") {
    @Override
    MethodHandle[] link(Class<?> tracing) throws Throwable {
      Class<?> observation =
          Class.forName(
              "io.micrometer.observation.Observation$Context", false, tracing.getClassLoader());
      MethodHandle getSpan = method(tracing, "getSpan");
      Class<?> span = getSpan.type().returnType();
      return new MethodHandle[] {
        chain(span, "context", "spanId"),
        method(span, "tag", String.class, String.class),
        method(span, "event", String.class),
        MethodHandles.insertArguments(method(observation, "get", Object.class), 1, tracing),
        getSpan,
        method(span, "isNoop")
      };
    }

    @Override
    @Nullable Object recordingSpan(MethodHandle[] handles) throws Throwable {
      Object observation =
          InboundRequest.current() instanceof ObservedRequest request
              ? request.observation()
              : null;
      return observation == null ? null : spanOf(handles, handles[3].invoke(observation));
    }
  };

  private final LibraryHandles linked;

  TracingLibrary(String... classNames) {
    linked =
        new LibraryHandles(List.of(classNames), this::link, "its spans may lack Fusebox's events");
  }

  LibraryHandles linked() {
    return linked;
  }

  abstract MethodHandle[] link(Class<?> type) throws Throwable;

  /** The span of the work on this thread, or null if there is none or it is not being recorded. */
  abstract @Nullable Object recordingSpan(MethodHandle[] handles) throws Throwable;

  final String id(MethodHandle[] handles, Object span) throws Throwable {
    return (String) handles[0].invoke(span);
  }

  final void setAttribute(MethodHandle[] handles, Object span, String name, String value)
      throws Throwable {
    handles[1].invoke(span, name, value);
  }

  /** Only OpenTelemetry's events have attributes. */
  void addEvent(MethodHandle[] handles, Object span, String name, Map<String, String> attributes)
      throws Throwable {
    handles[2].invoke(span, name);
  }

  /** For a library whose fifth handle gets the span from its holder, and sixth is "isNoop". */
  private static @Nullable Object spanOf(MethodHandle[] handles, @Nullable Object holder)
      throws Throwable {
    Object span = holder == null ? null : handles[4].invoke(holder);
    return span == null || (boolean) handles[5].invoke(span) ? null : span;
  }

  private static MethodHandle chain(Class<?> owner, String getter, String thenGetter)
      throws ReflectiveOperationException {
    MethodHandle first = method(owner, getter);
    return filterReturnValue(first, method(first.type().returnType(), thenGetter));
  }
}
