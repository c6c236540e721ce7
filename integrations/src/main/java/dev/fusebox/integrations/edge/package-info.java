/**
 * The application's own HTTP responses: a scope around each request, and the status and headers
 * that a refusal or a fallback gives. Each server has a package beneath this one, which may use it,
 * the hooks and the scopes.
 */
@NullMarked
package dev.fusebox.integrations.edge;

import org.jspecify.annotations.NullMarked;
