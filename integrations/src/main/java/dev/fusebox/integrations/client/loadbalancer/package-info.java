/**
 * Spring Cloud LoadBalancer, which tells the HTTP clients' hooks the name of the service behind
 * each address.
 */
@NullMarked
package dev.fusebox.integrations.client.loadbalancer;

import org.jspecify.annotations.NullMarked;
