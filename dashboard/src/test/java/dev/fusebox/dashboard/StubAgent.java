package dev.fusebox.dashboard;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** An instance that answers as it is told to, and notes what it was asked. */
final class StubAgent {
  static final String TARGET = "com.acme.Orders#find";

  private final Map<String, Function<Object[], Object>> answers = new ConcurrentHashMap<>();
  final List<List<Object>> calls = new CopyOnWriteArrayList<>();

  StubAgent() {
    answer("status", status(1, 0));
    answer("switches", new Switches(List.of(), null));
    answer("history", new History(List.of(), List.of()));
    answer("exportSettings", "targets: {}\n");
    answerWith("addFault", arguments -> fault((FaultSpec) arguments[0], 0));
  }

  StubAgent answer(String method, Object value) {
    return answerWith(method, arguments -> value);
  }

  StubAgent answerWith(String method, Function<Object[], Object> answer) {
    answers.put(method, answer);
    return this;
  }

  StubAgent fail(String method, RuntimeException error) {
    return answerWith(
        method,
        arguments -> {
          throw error;
        });
  }

  /** Gives it one target that has taken this many calls of this many milliseconds. */
  StubAgent serving(String name, long calls, long millis) {
    EncodedHistogram latency = SampleTarget.histogram(millis * 1_000_000, calls);
    return answer("targets", List.of(new SampleTarget(name).ok(calls).latency(latency).build()))
        .answer(
            "histograms",
            List.of(
                new Histograms(
                    name, latency, EncodedHistogram.EMPTY, EncodedHistogram.EMPTY, latency)));
  }

  boolean wasAsked(String method) {
    return calls.stream().anyMatch(call -> call.get(0).equals(method));
  }

  Instance instance() {
    return (Instance)
        Proxy.newProxyInstance(
            Instance.class.getClassLoader(), new Class<?>[] {Instance.class}, this::invoke);
  }

  static Status status(long startedAt, long stopAlls) {
    return new Status(
        42,
        "shop",
        "1.0",
        startedAt,
        true,
        List.of(),
        List.of(),
        Status.Redis.NONE,
        stopAlls,
        List.of());
  }

  static Fault fault(FaultSpec spec, long hits) {
    return new Fault(
        Objects.requireNonNullElse(spec.id(), "f1"),
        spec.toBuilder().id(null).build(),
        hits,
        List.of(spec.target()),
        1_000,
        60_000,
        null,
        List.of());
  }

  private Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    }
    List<Object> call = new ArrayList<>(List.of(method.getName()));
    call.addAll(arguments == null ? List.of() : Arrays.asList(arguments));
    calls.add(call);
    return answers.getOrDefault(method.getName(), unused -> List.of()).apply(arguments);
  }
}
