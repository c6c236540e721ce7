/**
 * The model: {@link dev.fusebox.control.Instance} and the immutable records that it speaks in.
 * Times named {@code ...At} or {@code time} are milliseconds since the epoch. Only {@link
 * dev.fusebox.control.Json} and the classes that do I/O load Jackson, so an agent can start without
 * it.
 */
@NullMarked
package dev.fusebox.control;

import org.jspecify.annotations.NullMarked;
