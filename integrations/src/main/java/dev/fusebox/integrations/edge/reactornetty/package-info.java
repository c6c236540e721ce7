/**
 * Begins and ends the requests that Spring WebFlux serves on Reactor Netty. It is loaded beside the
 * application's own copy of those libraries.
 */
@NullMarked
package dev.fusebox.integrations.edge.reactornetty;

import org.jspecify.annotations.NullMarked;
