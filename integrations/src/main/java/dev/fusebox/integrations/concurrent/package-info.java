/**
 * Carries a request through the JDK's executors, futures and threads. A task is never wrapped: its
 * context waits in a table, from its submission until it runs.
 */
@NullMarked
package dev.fusebox.integrations.concurrent;

import org.jspecify.annotations.NullMarked;
