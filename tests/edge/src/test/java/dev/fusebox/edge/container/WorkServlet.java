package dev.fusebox.edge.container;

import dev.fusebox.edge.Owners;
import dev.fusebox.edge.Work;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;

/** Serves {@link Work}, and error pages at {@code /own} and {@code /any}. */
final class WorkServlet extends HttpServlet {
  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = request.getPathInfo();
    switch (path.substring(0, path.lastIndexOf('/') > 0 ? path.indexOf('/', 1) : path.length())) {
      case "/unavailable" -> {
        response.setHeader("Access-Control-Allow-Origin", "*");
        response.setHeader("ETag", "\"1\"");
        response.sendError(503);
      }
      case "/nothing" -> response.sendError(404);
      case "/owners" -> {
        String id = path.substring("/owners/".length());
        String owner = Owners.find(id);
        response.setStatus(Owners.status(id));
        response.getWriter().write(owner);
      }
      case "/own" -> {
        response.setStatus(418);
        response.getWriter().write(Work.OWN_PAGE);
      }
      case "/any" -> response.getWriter().write(Work.CATCH_ALL);
      case "/never" -> {
        AsyncContext async = request.startAsync();
        var unused =
            Work.never().thenAccept(answer -> write(response, answer)).thenRun(async::complete);
      }
      case "/later" -> {
        AsyncContext async = request.startAsync();
        PrintWriter body = response.getWriter();
        var unused = Work.later().thenAccept(body::write).thenRun(async::complete);
      }
      default -> {
        String answer = Work.perform(path);
        response.getWriter().write(answer);
      }
    }
  }

  private static void write(HttpServletResponse response, String answer) {
    try {
      response.getWriter().write(answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
