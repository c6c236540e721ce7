/**
 * The JDK's {@code HttpURLConnection}. It uses the private parts of {@code sun.net.www}, so that
 * the JDK's own code reads an injected status.
 */
@NullMarked
package dev.fusebox.integrations.client.urlconnection;

import org.jspecify.annotations.NullMarked;
