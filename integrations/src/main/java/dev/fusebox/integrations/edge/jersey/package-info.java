/**
 * Routes and refusals in Jersey, on any server. It reaches Jersey's types by name, so that one copy
 * serves {@code javax} and {@code jakarta}.
 */
@NullMarked
package dev.fusebox.integrations.edge.jersey;

import org.jspecify.annotations.NullMarked;
