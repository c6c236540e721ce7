/**
 * The hooks on JDBC pools: where they lend and take back connections, and where they make and check
 * them for their own ends. Each pool gets a copy of this package, so the logic is in {@code jdbc}.
 */
@NullMarked
package dev.fusebox.integrations.client.pool;

import org.jspecify.annotations.NullMarked;
