package dev.fusebox.agent.weave.inline;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks the parameter of an advice that {@link Inliner} replaces with the method's site id. */
@Retention(RetentionPolicy.RUNTIME)
public @interface SiteId {}
