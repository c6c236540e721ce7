/**
 * What the methods of {@code dev.fusebox.Fusebox} answer under the agent. It uses the hooks and the
 * scopes.
 */
@NullMarked
package dev.fusebox.integrations.edge.api;

import org.jspecify.annotations.NullMarked;
