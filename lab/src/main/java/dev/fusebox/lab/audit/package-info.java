/**
 * Runs an audit: sends each request, breaks its dependency calls one at a time, and has {@code
 * judge} say what is wrong. Everything that waits or talks to the service is here.
 */
@NullMarked
package dev.fusebox.lab.audit;

import org.jspecify.annotations.NullMarked;
