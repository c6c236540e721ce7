package dev.fusebox.core.request;

/** A route or a method, as the start of wires. */
public interface CallGraphNode {
  String name();

  /** What its own code calls. */
  Wires bodyWires();

  /** What its fallback calls. */
  Wires fallbackWires();

  /** For a route: the dependencies that are called for its requests. */
  Wires requestWires();
}
