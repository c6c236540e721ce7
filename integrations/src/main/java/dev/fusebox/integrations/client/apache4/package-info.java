/**
 * Apache HttpClient 4 and HttpAsyncClient 4. It is loaded beside the library, whose jars may come
 * without each other, so each has handlers of its own.
 */
@NullMarked
package dev.fusebox.integrations.client.apache4;

import org.jspecify.annotations.NullMarked;
