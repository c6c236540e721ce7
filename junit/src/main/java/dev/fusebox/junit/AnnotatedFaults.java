package dev.fusebox.junit;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Reads the {@link InjectFault} annotations that apply to a test. */
final class AnnotatedFaults {
  private AnnotatedFaults() {}

  /** Those of the enclosing classes, outermost first, and then the method's. */
  static List<FaultBuilder> of(ExtensionContext test) {
    List<InjectFault> found = new ArrayList<>();
    for (Object instance : test.getRequiredTestInstances().getAllInstances()) {
      found.addAll(
          AnnotationSupport.findRepeatableAnnotations(instance.getClass(), InjectFault.class));
    }
    found.addAll(
        AnnotationSupport.findRepeatableAnnotations(
            test.getRequiredTestMethod(), InjectFault.class));
    return found.stream().map(AnnotatedFaults::describe).toList();
  }

  private static FaultBuilder describe(InjectFault fault) {
    FaultBuilder builder =
        FaultSpec.on(fault.target())
            .set("delay", given(fault.delay()))
            .set("jitter", given(fault.jitter()))
            .set("status", given(fault.status()))
            .body(given(fault.body()))
            .reset(fault.reset())
            .hang(fault.hang())
            .percent(fault.percent())
            .seed(fault.seed())
            .method(given(fault.method()))
            .path(given(fault.path()))
            .verb(given(fault.verb()))
            .command(given(fault.command()))
            .whenHeader(given(fault.whenHeader()))
            .set("for", fault.lease());
    if (fault.first() != Long.MAX_VALUE) {
      builder.first(fault.first());
    }
    if (fault.exception() != Throwable.class) {
      return builder.error(fault.exception().getName());
    }
    return fault.error() ? builder.naturalError() : builder;
  }

  private static @Nullable String given(String text) {
    return text.isEmpty() ? null : text;
  }
}
