package dev.fusebox.agent.weave.inline;

/** The code that {@link Inliner} puts around a method's body. */
public interface Advice {
  /** Writes the whole of a method, and so calls {@link MethodWriter#body} once. */
  void write(MethodWriter code, int siteId);
}
