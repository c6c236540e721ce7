/**
 * Carries a caller's context (its logging context, trace, user and class loader) to the threads on
 * which its call goes on. It reaches the application's own copies of those libraries by name, and
 * keeps no class loader alive.
 */
@NullMarked
package dev.fusebox.core.context;

import org.jspecify.annotations.NullMarked;
