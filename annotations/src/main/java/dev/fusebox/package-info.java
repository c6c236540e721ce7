/**
 * Annotations that guard a method, and the exceptions that guards throw. They do nothing unless the
 * JVM runs the agent ({@code -javaagent:fusebox.jar}), and need nothing but {@code java.base}.
 *
 * <pre>
 * &#64;RateLimited("500/s")
 * &#64;CircuitBreaker(window = "10", minCalls = 5, openFor = "10s")
 * &#64;Timeout("500ms")
 * &#64;Fallback("noPoints")
 * Points points(String userId) throws IOException { ... }
 *
 * private Points noPoints(String userId, Throwable cause) { ... }
 * </pre>
 *
 * <h2>Order</h2>
 *
 * <p>Guards apply in one order, outermost first, however they are written: fallback, switch and
 * shedding, retry, breaker, limiter, timeout, bulkhead, the method's body.
 *
 * <h2>Placement</h2>
 *
 * <p>Private, static, final and self-called methods are all guarded. On a class, an annotation
 * covers the public methods that it declares, other than {@code Object}'s and fallbacks, and a
 * method's own replaces it. On a method of an interface or superclass, it covers the
 * implementations. On an annotation of your own, it applies wherever that one is used. A guard
 * belongs to its method, across all objects, unless it has a {@code name}: guards with the same
 * name share their state, and must have the same settings.
 *
 * <p>A method that returns a {@code CompletionStage}, {@code Mono} or {@code Flux} is judged when
 * that completes, and reports refusals through it.
 *
 * <h2>Durations and rates</h2>
 *
 * <p>Durations are text with a unit: {@code 250ms}, {@code 1.5s}, {@code 2m}, {@code 1h}, {@code
 * 1d}, or ISO-8601. Only {@code 0} needs none. Rates are {@code 100/s}, {@code 600/m}, {@code
 * 5/10s} or {@code 0.5/s}. Letter case and spaces do not matter.
 *
 * <h2>Mistakes</h2>
 *
 * <p>An annotation that cannot be used makes its method throw an {@link
 * java.lang.IllegalStateException} that names the fix. {@code fusebox check} finds the same at
 * build time.
 */
@NullMarked
package dev.fusebox;

import org.jspecify.annotations.NullMarked;
