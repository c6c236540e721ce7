package dev.fusebox.core.fault;

import dev.fusebox.control.KafkaCommand;
import org.jspecify.annotations.Nullable;

/**
 * What a fault can match in a client's call, beyond its target. Make one only when the target has
 * faults. Letter case matters in the path alone.
 *
 * @param path as sent, without the query
 * @param kafka the command again, if the target is a topic
 */
public record CallFacts(
    @Nullable String method,
    @Nullable String path,
    @Nullable String verb,
    @Nullable String command,
    @Nullable KafkaCommand kafka) {

  /** Getting a connection. Only a fault that asks for it, or that is down, hits it. */
  public static final CallFacts CONNECT = sql("CONNECT");

  public CallFacts(
      @Nullable String method,
      @Nullable String path,
      @Nullable String verb,
      @Nullable String command) {
    this(method, path, verb, command, null);
  }

  public static CallFacts http(String method, String path) {
    return new CallFacts(method, path, null, null);
  }

  public static CallFacts sql(String verb) {
    return new CallFacts(null, null, verb, null);
  }

  public static CallFacts redis(String command) {
    return new CallFacts(null, null, null, command);
  }

  public static CallFacts kafka(KafkaCommand command) {
    return new CallFacts(null, null, null, command.name(), command);
  }

  public boolean isConnect() {
    return "CONNECT".equals(verb);
  }
}
