/**
 * The JDK's {@code java.net.http.HttpClient}. Faults act through its public types, by standing
 * between a response and the application's body handler.
 */
@NullMarked
package dev.fusebox.integrations.client.jdkhttp;

import org.jspecify.annotations.NullMarked;
