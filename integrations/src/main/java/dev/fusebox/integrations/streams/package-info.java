/**
 * Guards a subscription by the rules of Reactive Streams. It names no library's types, so Reactor,
 * RxJava and Mutiny share it.
 */
@NullMarked
package dev.fusebox.integrations.streams;

import org.jspecify.annotations.NullMarked;
