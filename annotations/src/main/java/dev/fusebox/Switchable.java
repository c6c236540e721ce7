package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method part of a feature that can be switched off, from the dashboard or with {@code
 * fusebox switch}. While it is off, calls get a {@link SwitchedOffException}, which a {@link
 * Fallback} can answer.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Switchable {
  /** The feature's name. Methods with the same name are switched together. */
  String value();
}
