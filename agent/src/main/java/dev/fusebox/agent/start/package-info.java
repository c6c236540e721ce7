/**
 * The agent's life in a JVM: its options, start, second attach and detach, and the dashboard's
 * port. It runs in the private class loader, before the application's first line, so it loads as
 * little as it can.
 */
@NullMarked
package dev.fusebox.agent.start;

import org.jspecify.annotations.NullMarked;
