/**
 * A Spring Boot shop with its products and orders in PostgreSQL and its loyalty points in Redis. It
 * knows Fusebox only through the annotations.
 */
@NullMarked
package com.example.springshop;

import org.jspecify.annotations.NullMarked;
