/** RxJava 3's types as return types. It is loaded beside the application's own copy of RxJava. */
@NullMarked
package dev.fusebox.integrations.rxjava;

import org.jspecify.annotations.NullMarked;
