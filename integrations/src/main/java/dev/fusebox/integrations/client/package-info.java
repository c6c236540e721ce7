/**
 * Calls to dependencies. This package has what all clients share, and each client has a package
 * beneath it, which this one knows only by name. It may use hooks, targets, faults and scopes.
 */
@NullMarked
package dev.fusebox.integrations.client;

import org.jspecify.annotations.NullMarked;
