/**
 * The load generator's HTTP/1.1 client. Jetty does the I/O, the TLS, and the writing and parsing of
 * messages; this package only hands requests to connections. It never sends a request twice.
 */
@NullMarked
package dev.fusebox.lab.load.http;

import org.jspecify.annotations.NullMarked;
