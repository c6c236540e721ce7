package dev.fusebox.edge.container;

import dev.fusebox.SwitchedOffException;
import dev.fusebox.edge.Owners;
import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Spring WebFlux on Netty with annotated controllers, in any version since 5.3. */
public final class WebFluxServer {
  private WebFluxServer() {}

  @EnableWebFlux
  @RestController
  static class Controller {
    @GetMapping({
      "/plain",
      "/limited",
      "/slow",
      "/degraded",
      "/open",
      "/wrapped",
      "/translated",
      "/named"
    })
    String work(ServerHttpRequest request) {
      return Work.perform(request.getPath().value());
    }

    @GetMapping("/owners/{id}")
    ResponseEntity<String> owner(@PathVariable("id") String id) {
      return ResponseEntity.status(Owners.status(id)).body(Owners.find(id));
    }

    @GetMapping("/never")
    CompletableFuture<String> never() {
      return Work.never();
    }

    @GetMapping("/later")
    CompletableFuture<String> later() {
      return Work.later();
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

  public static Server start() {
    var spring = new AnnotationConfigApplicationContext(Controller.class, Advice.class);
    return serve(WebHttpHandlerBuilder.applicationContext(spring).build());
  }

  public static Server serve(HttpHandler handler) {
    DisposableServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .handle(new ReactorHttpHandlerAdapter(handler))
            .bindNow();
    return new Server(server.port(), server::disposeNow);
  }
}
