/**
 * Turns the application's arguments into keys that are safe to keep, and keeps a guard's state for
 * each in bounded memory. It uses the JDK alone.
 */
@NullMarked
package dev.fusebox.core.guard.key;

import org.jspecify.annotations.NullMarked;
