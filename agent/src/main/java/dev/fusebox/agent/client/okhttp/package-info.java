/**
 * OkHttp 3.9 and later, over HTTP/1.1 and HTTP/2. It is loaded beside the library, and uses only
 * what all those versions offer to Java.
 */
@NullMarked
package dev.fusebox.agent.client.okhttp;

import org.jspecify.annotations.NullMarked;
