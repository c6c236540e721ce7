/** Commands sent through Jedis, pipelines included. It is loaded beside the application's Jedis. */
@NullMarked
package dev.fusebox.integrations.client.jedis;

import org.jspecify.annotations.NullMarked;
