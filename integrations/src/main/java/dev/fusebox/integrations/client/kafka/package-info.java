/**
 * Kafka's producers and consumers, whose targets are topics. It is loaded beside the application's
 * client. {@link ProducerHandlers} and {@link ConsumerHandlers} each explain their side.
 */
@NullMarked
package dev.fusebox.integrations.client.kafka;

import org.jspecify.annotations.NullMarked;
