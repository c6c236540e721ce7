/**
 * What surrounds the shop in a demo: the services that it calls, and its customers. Nothing here is
 * guarded.
 */
@NullMarked
package com.example.shop.demo;

import org.jspecify.annotations.NullMarked;
