/**
 * An agent in another JVM: the file by which it is found, and the client of its HTTP API. It uses
 * the model, Jackson and the JDK's {@code HttpURLConnection}, which starts quickly and leaves
 * nothing to close.
 */
@NullMarked
package dev.fusebox.control.remote;

import org.jspecify.annotations.NullMarked;
