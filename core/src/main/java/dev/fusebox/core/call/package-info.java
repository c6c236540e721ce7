/**
 * Takes one call through its guards. {@link dev.fusebox.core.call.Guard} is what a guard
 * implements, {@link dev.fusebox.core.call.Admission} is the way in, and {@link
 * dev.fusebox.core.call.Call} handles waits, failures and the way out. It knows no particular
 * guard, and starts no thread.
 */
@NullMarked
package dev.fusebox.core.call;

import org.jspecify.annotations.NullMarked;
