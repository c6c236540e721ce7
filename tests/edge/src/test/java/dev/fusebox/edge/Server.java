package dev.fusebox.edge;

/** A server that is listening. */
public record Server(int port, AutoCloseable stop) {}
