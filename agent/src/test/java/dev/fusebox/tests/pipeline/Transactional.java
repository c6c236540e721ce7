package dev.fusebox.tests.pipeline;

/** Stands for any framework's annotation of this name. */
@interface Transactional {
  boolean readOnly() default false;
}
