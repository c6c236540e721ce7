/**
 * Rate limits that instances share through Redis. Only the agent's own threads talk to Redis, so a
 * caller can always walk away at the deadline. It uses Jedis for connections and the protocol, and
 * the local limiters for outages.
 */
@NullMarked
package dev.fusebox.integrations.redis;

import org.jspecify.annotations.NullMarked;
