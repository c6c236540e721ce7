package dev.fusebox.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Gives tests an {@link Agent} parameter. After each test, its faults and live changes end and the
 * guards are reset. Such tests never run in parallel with each other.
 *
 * <pre>
 * &#64;FuseboxTest
 * class OrdersTest {
 *   &#64;Test
 *   &#64;InjectFault(target = "http:points.internal:*", status = "503")
 *   void ordersSurviveWithoutPoints(Agent agent) {
 *     placeOrders(10);
 *     agent.assertThat("*.Points#balance").breakerOpened();
 *   }
 * }
 * </pre>
 *
 * <p>It uses the agent in the test's own JVM, unless the JUnit or system property {@code
 * fusebox.agent}, or the variable {@code FUSEBOX_AGENT}, has the URL of another. That agent's token
 * goes after {@code #token=}, or in {@code FUSEBOX_TOKEN}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(FuseboxExtension.class)
@ResourceLock(FuseboxExtension.LOCK)
public @interface FuseboxTest {}
