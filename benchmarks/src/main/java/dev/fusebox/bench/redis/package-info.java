/**
 * Shared limits beside Bucket4j and Redisson, on one real Redis. It is not JMH, because it also
 * counts what was admitted and what Redis had to do.
 */
package dev.fusebox.bench.redis;
