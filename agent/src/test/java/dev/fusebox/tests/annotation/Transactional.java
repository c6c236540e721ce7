package dev.fusebox.tests.annotation;

/** Stands for any framework's annotation of this name. */
@interface Transactional {
  boolean readOnly() default false;
}
