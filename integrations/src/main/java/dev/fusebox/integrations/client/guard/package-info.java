/**
 * Takes an HTTP request through its dependency's guards, whatever the client. A client's guards are
 * a hook around the one that records and faults a request: each attempt calls the hooked method
 * again, so it meets faults as any request does.
 */
@NullMarked
package dev.fusebox.integrations.client.guard;

import org.jspecify.annotations.NullMarked;
