package dev.fusebox.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Injects a fault for one test, or for each test of a class. It comes into force after the {@code
 * BeforeEach} methods, and ends before the {@code AfterEach} methods. A test whose fault never
 * matched a target fails. The attributes are the flags of {@code fusebox fault add}.
 */
@Repeatable(InjectFault.List.class)
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(FuseboxExtension.class)
@ResourceLock(FuseboxExtension.LOCK)
public @interface InjectFault {
  /** A pattern, such as {@code com.acme.Orders#find} or {@code http:points.internal:*}. */
  String target();

  /** How long each call is delayed, such as {@code 300ms}. */
  String delay() default "";

  /** How much the delay varies, either way. */
  String jitter() default "";

  /** With a delay: only so many calls are served at once, and the rest queue. */
  int capacity() default Integer.MAX_VALUE;

  /** Whether calls fail with the target's natural error. */
  boolean error() default false;

  /** The exception that calls fail with instead. */
  Class<? extends Throwable> exception() default Throwable.class;

  /** An HTTP status, or a gRPC code or its name, that answers in place of the server. */
  String status() default "";

  /** The body that goes with the status. */
  String body() default "";

  /** What a method returns without running: {@code null}, {@code empty} or a literal. */
  String returns() default "";

  /** Whether the connection is reset. */
  boolean reset() default false;

  /** Whether the body of an HTTP reply breaks off halfway. */
  boolean truncate() default false;

  /** How long the body of an HTTP reply takes, such as {@code 3s}. The reply starts at once. */
  String drip() default "";

  /** Whether the dependency acts as if it were stopped. */
  boolean down() default false;

  /** Whether a Kafka consumer gets the record again. */
  boolean twice() default false;

  /** Whether calls are held until the fault ends. */
  boolean hang() default false;

  /** The share of calls that it hits. */
  double percent() default 100;

  /** It hits no more than so many calls. */
  long first() default Long.MAX_VALUE;

  /** It hits only this one of the matching calls, counted from 1. Left out, it hits any. */
  long nth() default Long.MAX_VALUE;

  /** Seeds the draws for percent and jitter, so that a test repeats. */
  long seed() default 0;

  /** Only requests with this HTTP method. */
  String method() default "";

  /** Only requests whose path matches this pattern. */
  String path() default "";

  /** Only statements with this SQL verb; {@code CONNECT} is getting a connection. */
  String verb() default "";

  /** Only this Redis command, or Kafka's {@code send}, {@code poll} or {@code commit}. */
  String command() default "";

  /** Only while serving a request that came with this header, as {@code NAME=VALUE}. */
  String whenHeader() default "";

  /** When it ends even if the test has not. */
  String lease() default "5m";

  /** Holds several faults. The compiler writes it when {@link InjectFault} is repeated. */
  @Documented
  @Inherited
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.TYPE, ElementType.METHOD})
  @ExtendWith(FuseboxExtension.class)
  @ResourceLock(FuseboxExtension.LOCK)
  @interface List {
    /** The faults. */
    InjectFault[] value();
  }
}
