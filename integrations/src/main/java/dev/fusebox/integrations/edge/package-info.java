/**
 * The requests that the application serves: their routes, and the status and headers that a refusal
 * or a fallback gives. Each server and web framework has a package beneath this one, which calls
 * {@link dev.fusebox.integrations.edge.RouteCall}.
 */
@NullMarked
package dev.fusebox.integrations.edge;

import org.jspecify.annotations.NullMarked;
