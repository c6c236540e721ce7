/**
 * Clients on Netty: Reactor Netty's HTTP client, and so Spring's WebClient, and any other as a
 * {@code tcp:} target. They hold a reply in the same way. It is loaded beside the application's
 * copy, and never blocks.
 */
@NullMarked
package dev.fusebox.integrations.client.netty;

import org.jspecify.annotations.NullMarked;
