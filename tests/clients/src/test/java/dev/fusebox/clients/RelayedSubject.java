package dev.fusebox.clients;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** A client that reaches a shared server through a {@link Relay} of its own. */
public abstract class RelayedSubject implements Subject {
  private static final AtomicInteger SUBJECTS = new AtomicInteger();

  /** A name under which the server counts this subject's requests. */
  public final String counter = "visits" + SUBJECTS.incrementAndGet();

  public final Relay relay;

  public RelayedSubject(int serverPort) throws IOException {
    relay = new Relay(serverPort, this::received);
  }

  @Override
  public void misbehave(Trouble trouble) throws Exception {
    relay.misbehave(trouble);
  }

  @Override
  public void recover() throws Exception {
    relay.recover();
  }

  public abstract void closeClient() throws Exception;

  @Override
  public final void close() {
    try (relay) {
      closeClient();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
