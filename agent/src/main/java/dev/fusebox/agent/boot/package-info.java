/**
 * The only classes of the jar that an application can see: the entry points, and the class loader
 * that hides everything else. They may use the JDK and nothing more.
 */
@NullMarked
package dev.fusebox.agent.boot;

import org.jspecify.annotations.NullMarked;
