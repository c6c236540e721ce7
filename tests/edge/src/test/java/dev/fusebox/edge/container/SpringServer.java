package dev.fusebox.edge.container;

import dev.fusebox.SwitchedOffException;
import dev.fusebox.edge.Owners;
import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.support.AnnotationConfigWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;

/** Spring MVC on Tomcat, in any version since 5.3. */
public final class SpringServer {
  private SpringServer() {}

  /** Spring asks a controller's own catch-all before any advice. */
  @EnableWebMvc
  @RestController
  static class Controller {
    @GetMapping("/*")
    String work(HttpServletRequest request) {
      return Work.perform(request.getRequestURI());
    }

    @GetMapping("/owners/{id}")
    ResponseEntity<String> owner(@PathVariable("id") String id) {
      return ResponseEntity.status(Owners.status(id)).body(Owners.find(id));
    }

    /** Handler code that runs before the handler's method. */
    @ModelAttribute
    void before(HttpServletRequest request) {
      if (request.getRequestURI().equals("/prepared")) {
        Owners.find(request.getParameter("owner"));
      }
    }

    @GetMapping("/prepared")
    String prepared() {
      return "prepared";
    }

    @GetMapping("/download")
    void download(HttpServletResponse response, @RequestParam("millis") long millis)
        throws IOException, InterruptedException {
      response.getWriter().write("first");
      response.flushBuffer();
      Thread.sleep(millis);
      response.getWriter().write(" last");
    }

    @GetMapping("/later")
    CompletableFuture<String> later() {
      return Work.later();
    }

    @GetMapping("/never")
    CompletableFuture<String> never() {
      return Work.never();
    }

    @GetMapping("/refusedLater")
    CompletableFuture<String> refusedLater() {
      return Work.refusedLater();
    }

    @ExceptionHandler(RuntimeException.class)
    ResponseEntity<String> anything() {
      return ResponseEntity.internalServerError().body(Work.CATCH_ALL);
    }
  }

  @RestControllerAdvice
  static class Advice {
    @ExceptionHandler
    ResponseEntity<String> switchedOff(SwitchedOffException e) {
      return ResponseEntity.status(418).body(Work.OWN_PAGE);
    }
  }

  public static Server start() throws Exception {
    AnnotationConfigWebApplicationContext spring = new AnnotationConfigWebApplicationContext();
    spring.register(Controller.class, Advice.class);
    return TomcatServer.serve(
        (classes, context) -> {
          ServletRegistration.Dynamic servlet =
              context.addServlet("spring", new DispatcherServlet(spring));
          servlet.setAsyncSupported(true);
          servlet.addMapping("/");
        });
  }
}
