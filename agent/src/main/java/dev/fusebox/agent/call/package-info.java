/**
 * Takes one call through its guards. {@link dev.fusebox.agent.call.Guard} is what a guard
 * implements, {@link dev.fusebox.agent.call.Admission} is the way in, and {@link
 * dev.fusebox.agent.call.Call} handles waits, failures and the way out. It knows no particular
 * guard, and starts no thread.
 */
@NullMarked
package dev.fusebox.agent.call;

import org.jspecify.annotations.NullMarked;
