/**
 * The limiter drill: it overloads a rate limit, and checks how many calls are admitted and how the
 * others are refused.
 */
@NullMarked
package dev.fusebox.lab.drill.ready.limiter;

import org.jspecify.annotations.NullMarked;
