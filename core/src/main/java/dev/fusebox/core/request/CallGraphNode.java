package dev.fusebox.core.request;

/** A route, a method or a dependency, as one end of a wire. */
public interface CallGraphNode {
  String name();
}
