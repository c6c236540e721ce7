/**
 * OkHttp, over HTTP/1.1 and HTTP/2. It is loaded beside the library, and uses only what versions 3
 * to 5 all offer to Java.
 */
@NullMarked
package dev.fusebox.integrations.client.okhttp;

import org.jspecify.annotations.NullMarked;
