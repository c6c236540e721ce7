package dev.fusebox.tests.corpus;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a handler as a case of the corpus. Its path is the method's name. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Case {
  /** The ids of the findings that are planted in it. A sound case has none. */
  String[] value() default {};

  /** Whether a failure changes state that all requests share, so that other traffic stays away. */
  boolean sharesFailures() default false;
}
