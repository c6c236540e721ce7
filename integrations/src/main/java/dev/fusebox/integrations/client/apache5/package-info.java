/**
 * Apache HttpClient 5, classic and asynchronous. It is loaded beside the library, and hooks the
 * link of the execution chain that connects, beneath retries and redirects.
 */
@NullMarked
package dev.fusebox.integrations.client.apache5;

import org.jspecify.annotations.NullMarked;
