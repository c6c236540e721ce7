/**
 * What Jersey and RESTEasy share. It reaches the JAX-RS API by name, so that one copy serves {@code
 * javax} and {@code jakarta}.
 */
@NullMarked
package dev.fusebox.integrations.edge.jaxrs;

import org.jspecify.annotations.NullMarked;
