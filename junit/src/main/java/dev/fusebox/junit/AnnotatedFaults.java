package dev.fusebox.junit;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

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

  /** An attribute that has the name of a fault's field sets that field, unless it is left out. */
  private static FaultBuilder describe(InjectFault fault) {
    FaultBuilder builder =
        FaultSpec.on(fault.target()).seed(fault.seed()).set("for", fault.lease());
    builder.returns(fault.returns().isEmpty() ? null : fault.returns());
    for (Method attribute : InjectFault.class.getDeclaredMethods()) {
      Object value = ReflectionSupport.invokeMethod(attribute, fault);
      if (FaultBuilder.KEYS.contains(attribute.getName())
          && value != null
          && !value.equals(attribute.getDefaultValue())) {
        builder.set(
            attribute.getName(),
            value instanceof Double number
                ? BigDecimal.valueOf(number).toPlainString()
                : value.toString());
      }
    }
    return fault.exception() == Throwable.class
        ? builder
        : builder.error(fault.exception().getName());
  }
}
