/**
 * Requests of Reactor Netty's HTTP client, and so of Spring's WebClient. It is loaded beside the
 * application's copy, and never blocks.
 */
@NullMarked
package dev.fusebox.integrations.client.reactornetty;

import org.jspecify.annotations.NullMarked;
