/**
 * Calls on gRPC channels, beneath the application's interceptors. It is loaded beside the
 * application's gRPC, and never blocks.
 */
@NullMarked
package dev.fusebox.integrations.client.grpc;

import org.jspecify.annotations.NullMarked;
