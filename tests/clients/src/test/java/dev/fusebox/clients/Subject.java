package dev.fusebox.clients;

import java.time.Duration;

/** A client that has not connected yet, and a loopback port that is its alone. */
public interface Subject extends AutoCloseable {
  /** Makes subjects of one client. */
  interface Source {
    /** A new subject, whose client gives up on a reply after this timeout of its own. */
    Subject open(boolean tls, Duration timeout) throws Exception;
  }

  /** A pattern for this subject's targets, and for no other's. */
  String target();

  /** Makes one request, and gives the answer as text or throws the client's own exception. */
  String call() throws Exception;

  /** As {@link #call}, while another call is waiting for its reply. */
  default String callBeside() throws Exception {
    return call();
  }

  /** Has the server give the kind of reply that a trouble is about, whether it is real or not. */
  default void prepareFor(Trouble trouble) {}

  /** Makes the server really misbehave, until {@link #recover}. */
  void misbehave(Trouble trouble) throws Exception;

  void recover() throws Exception;

  /** How many of {@link #call}'s requests have reached the server, repeats included. */
  int received();

  @Override
  void close();
}
