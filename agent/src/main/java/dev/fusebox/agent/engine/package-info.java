/**
 * Keeps the woven methods in step with annotations, settings and faults, and presents this JVM as
 * an {@link dev.fusebox.control.Instance}. It joins the other packages, and none of them uses it.
 */
@NullMarked
package dev.fusebox.agent.engine;

import org.jspecify.annotations.NullMarked;
