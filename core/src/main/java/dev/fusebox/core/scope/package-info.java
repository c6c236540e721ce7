/**
 * What a thread is in the middle of: a request, a deadline, a fallback. Guards open these scopes
 * and hooks read them. It uses the JDK and {@code time} alone.
 */
@NullMarked
package dev.fusebox.core.scope;

import org.jspecify.annotations.NullMarked;
