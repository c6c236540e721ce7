package dev.fusebox.clients;

import java.net.URI;

/** An HTTP client and its own {@link WebServer}. */
public class HttpSubject implements Subject {
  /** The little that the suites need of an HTTP client. */
  public interface Client {
    /** The status, a space and the body. */
    String get(URI uri) throws Exception;
  }

  public final WebServer server;
  public final Client client;
  private final AutoCloseable resources;

  public HttpSubject(WebServer server, Client client, AutoCloseable resources) {
    this.server = server;
    this.client = client;
    this.resources = resources;
  }

  @Override
  public String target() {
    return server.target();
  }

  @Override
  public String call() throws Exception {
    return get("/points/42?token=secret");
  }

  public String get(String path) throws Exception {
    return client.get(server.uri(path));
  }

  @Override
  public void prepareFor(Trouble trouble) {
    server.prepareFor(trouble);
  }

  @Override
  public void misbehave(Trouble trouble) {
    server.misbehave(trouble);
  }

  @Override
  public void recover() {
    server.recover();
  }

  @Override
  public int received() {
    return server.received();
  }

  @Override
  public void close() {
    try (server) {
      resources.close();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
