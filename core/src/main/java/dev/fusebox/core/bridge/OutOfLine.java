package dev.fusebox.core.bridge;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Asks the JIT compilers not to inline a method, so that all woven methods share one compiled copy
 * of the pipeline. The build turns it into the JDK's own hint, which HotSpot honours in {@code
 * java.lang}, and any other JVM ignores.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface OutOfLine {}
