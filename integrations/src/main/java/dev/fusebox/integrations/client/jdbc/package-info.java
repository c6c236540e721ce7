/**
 * Statements and commits of any JDBC driver, beneath the pool. It uses {@code java.sql} alone, and
 * leaves held replies to the socket layer.
 */
@NullMarked
package dev.fusebox.integrations.client.jdbc;

import org.jspecify.annotations.NullMarked;
