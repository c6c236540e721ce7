/**
 * The JDK's sockets and socket channels, beneath most clients. Here a deadline ends blocked I/O, a
 * reply is held or reset, and sockets that belong to no known client become {@code tcp:} targets.
 */
@NullMarked
package dev.fusebox.integrations.client.socket;

import org.jspecify.annotations.NullMarked;
