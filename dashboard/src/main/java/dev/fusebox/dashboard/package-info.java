/**
 * The HTTP server over any {@link dev.fusebox.control.Instance}: the API, the live stream and the
 * page's files. It runs as a guest in someone else's JVM, so its threads are few, named daemons,
 * and it reads resources only through its own class loader.
 */
@NullMarked
package dev.fusebox.dashboard;

import org.jspecify.annotations.NullMarked;
