/** Carries a request through Spring's task executors, and so through {@code @Async}. */
@NullMarked
package dev.fusebox.integrations.concurrent.spring;

import org.jspecify.annotations.NullMarked;
