/**
 * An order service that calls a points service and an inventory service over HTTP. Its only link to
 * Fusebox is the annotations, so it runs with the agent or without.
 */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
