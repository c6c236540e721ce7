package dev.fusebox.integrations.edge.servlet;

import java.util.List;

/** Asks a container about its error pages, which the Servlet API gives no way to read. */
@FunctionalInterface
public interface ErrorPages {
  /** The names of the exception classes that an application has error pages for. */
  List<String> exceptionTypes(Object servletContext) throws ReflectiveOperationException;
}
