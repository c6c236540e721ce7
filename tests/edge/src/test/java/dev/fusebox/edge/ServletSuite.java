package dev.fusebox.edge;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import org.junit.jupiter.api.Test;

/** What a Servlet container passes. Its error pages are at {@code /own} and {@code /any}. */
abstract class ServletSuite extends HandlerSuite {
  static final ServletContainerInitializer APPLICATION =
      (classes, context) -> {
        ServletRegistration.Dynamic servlet = context.addServlet("work", new WorkServlet());
        servlet.setAsyncSupported(true);
        servlet.addMapping("/*");
        context.addFilter("catchAll", catchAll()).addMappingForUrlPatterns(null, true, "/caught/*");
      };

  private static Filter catchAll() {
    return (request, response, chain) -> {
      try {
        chain.doFilter(request, response);
      } catch (RuntimeException e) {
        ((HttpServletResponse) response).setStatus(500);
        response.getWriter().write(CATCH_ALL);
      }
    };
  }

  private static final class WorkServlet extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      switch (request.getPathInfo()) {
        case "/own" -> {
          response.setStatus(418);
          response.getWriter().write(Work.OWN_PAGE);
        }
        case "/any" -> response.getWriter().write(CATCH_ALL);
        case "/later" -> {
          AsyncContext async = request.startAsync();
          PrintWriter body = response.getWriter();
          var unused = Work.later().thenAccept(body::write).thenRun(async::complete);
        }
        default -> {
          String answer = Work.perform(request.getPathInfo());
          response.getWriter().write(answer);
        }
      }
    }
  }

  @Test
  void aFilterThatCatchesEverythingStillGivesTheRightStatus() throws Exception {
    assertRefused(get("/caught/open"), 503, "open", "3");
  }
}
