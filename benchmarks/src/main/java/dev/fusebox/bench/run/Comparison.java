package dev.fusebox.bench.run;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A class of JMH benchmarks that do the same work. Those whose names start with "fusebox" run under
 * the packaged agent, and the others in a plain JVM. Each names itself with {@link Contender}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Comparison {
  /** The name by which {@code scripts/bench} chooses it. */
  String suite();

  String title();

  int[] threads() default 1;

  Goal[] goals() default {};

  /** How many times the usual warm-up it needs. */
  int warmUp() default 1;

  /** What must be there while it runs, such as a file or a server. */
  Class<? extends Surroundings> needs() default Surroundings.None.class;
}
