package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a parameter that says who or what a call is for. {@link RateLimited#per}, {@link
 * CircuitBreaker#per} and {@link Bulkhead#per} refer to it by name, and {@link Fallback#lastGood}
 * needs one. Values are compared with {@code equals}, so their class must override it and {@code
 * hashCode}.
 *
 * <pre>
 * &#64;RateLimited(value = "5/s", per = "user")
 * Receipt place(&#64;Key(value = "user", property = "userId") Order order) { ... }
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.ANNOTATION_TYPE})
public @interface Key {
  /** The name by which {@code per} refers to this parameter. */
  String value() default "";

  /** Takes the key from this accessor of the argument ({@code userId} or {@code getUserId}). */
  String property() default "";
}
