package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.integrations.hook.Hook;
import java.util.ArrayList;
import java.util.List;

/** Where an application begins to write a response. {@link ReplaceableResponses} handles them. */
public final class ResponseHooks {
  static final String STREAM = "response.stream";
  static final String WRITER = "response.writer";
  static final String ERROR = "response.error";
  private static final String COMMIT = "response.commit";

  private ResponseHooks() {}

  /**
   * A container's own hooks, and those on its class that implements {@code HttpServletResponse}.
   * The latter are optional, since Jetty 12 gives the name of Jetty 11's class to something else.
   */
  public static Hook[] with(String response, Hook... own) {
    List<Hook> hooks = new ArrayList<>(List.of(own));
    hooks.add(Hook.on(response, "getOutputStream", STREAM).optional());
    hooks.add(Hook.on(response, "getWriter", WRITER).optional());
    hooks.add(Hook.on(response, "sendError(I", ERROR).optional());
    hooks.add(Hook.on(response, "sendRedirect(Ljava/lang/String;", COMMIT).optional());
    hooks.add(Hook.on(response, "flushBuffer", COMMIT).optional());
    return hooks.toArray(new Hook[0]);
  }

  public static boolean has(String role) {
    return role.startsWith("response.");
  }
}
