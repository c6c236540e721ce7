package dev.fusebox.edge.container;

import dev.fusebox.edge.Work;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** A filter that turns every exception into a 500. Servlet 3.1 needs all three methods. */
final class CatchAll implements Filter {
  static final String PATHS = "/caught/*";

  @Override
  public void init(FilterConfig config) {}

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try {
      chain.doFilter(request, response);
    } catch (RuntimeException e) {
      ((HttpServletResponse) response).setStatus(500);
      response.getWriter().write(Work.CATCH_ALL);
    }
  }

  @Override
  public void destroy() {}
}
