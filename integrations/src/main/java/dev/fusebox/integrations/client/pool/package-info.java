/**
 * Keeps the checks that a JDBC pool makes of its connections apart from the application's calls.
 */
@NullMarked
package dev.fusebox.integrations.client.pool;

import org.jspecify.annotations.NullMarked;
