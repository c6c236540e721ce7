package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.Figures;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.text.Names;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One request to the API: its parameters and body, and the instances that it addresses. */
final class ApiRequest {
  static final int MAX_BODY_BYTES = 64 * 1024;

  /**
   * A body up to this length is read to its end before it is refused. Closing the connection on a
   * client that is still sending gives it a broken pipe in place of the reason.
   */
  private static final int MAX_HEARD_BYTES = 1024 * 1024;

  private final Context context;
  private final Instance whole;

  ApiRequest(Context context, Instance whole) {
    this.context = context;
    this.whole = whole;
  }

  Context context() {
    return context;
  }

  /** The instance, or the members of a fleet that the request chose. */
  Instance instance() {
    List<String> chosen =
        texts("instances").stream()
            .flatMap(ids -> Arrays.stream(ids.split(",", -1)))
            .map(String::strip)
            .toList();
    if (chosen.isEmpty()) {
      return whole;
    }
    if (whole instanceof Fleet fleet) {
      return fleet.only(chosen);
    }
    throw new IllegalArgumentException("instances: this is one agent, not a fleet");
  }

  /** The figures of {@link #instance}, or of the tester that the request chose. */
  Figures figures() {
    Instance instance = instance();
    return optional("tester").map(TesterHeader::parse).map(instance::seenBy).orElse(instance);
  }

  String id() {
    return context.pathParam("id");
  }

  List<String> texts(String parameter) {
    return context.queryParams(parameter);
  }

  Optional<String> optional(String parameter) {
    List<String> values = texts(parameter);
    if (values.size() > 1) {
      throw new IllegalArgumentException("the query parameter " + parameter + " is given twice");
    }
    return values.stream().findFirst();
  }

  String required(String parameter) {
    return optional(parameter)
        .filter(value -> !value.isBlank())
        .orElseThrow(
            () -> new IllegalArgumentException("the query parameter " + parameter + " is missing"));
  }

  /** The pattern in {@code target}, or else every target. */
  String pattern() {
    return optional("target").orElse("*");
  }

  long after() {
    String text = optional("after").orElse("0");
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "after: " + Names.quote(text) + " is not a whole number", e);
    }
  }

  <T> T body(Class<T> type) throws IOException {
    long declared = context.req().getContentLengthLong();
    if (declared > MAX_BODY_BYTES) {
      if (declared <= MAX_HEARD_BYTES) {
        context.bodyInputStream().skipNBytes(declared);
      }
      throw tooLarge();
    }
    byte[] json = context.bodyInputStream().readNBytes(MAX_BODY_BYTES + 1);
    if (json.length > MAX_BODY_BYTES) {
      throw tooLarge();
    }
    return Json.readRequest(json, type);
  }

  /** Answers with JSON. */
  void answer(int status, Object value) throws IOException {
    Json.mapper()
        .writeValue(context.status(status).contentType("application/json").outputStream(), value);
  }

  void answerText(String type, String text) {
    context.contentType(type + "; charset=utf-8").result(text.getBytes(UTF_8));
  }

  private static ContentTooLargeResponse tooLarge() {
    return new ContentTooLargeResponse("the body is larger than 64 KiB");
  }
}
