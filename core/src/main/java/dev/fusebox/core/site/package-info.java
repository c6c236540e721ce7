/**
 * Where a woven method's calls arrive, and the threads that they run on. {@link
 * dev.fusebox.core.site.Site} admits each call. If it needs state, {@code BlockingCall} or {@code
 * AsyncCall} drives it through its waits and runs its body.
 */
@NullMarked
package dev.fusebox.core.site;

import org.jspecify.annotations.NullMarked;
