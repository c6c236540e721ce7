package dev.fusebox.edge.container;

import dev.fusebox.SwitchedOffException;
import dev.fusebox.edge.Owners;
import dev.fusebox.edge.Work;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** The resources that Jersey and RESTEasy serve. */
public final class JaxRsApplication extends Application {
  @Override
  public Set<Class<?>> getClasses() {
    return Set.of(Root.class, Anything.class, SwitchedOff.class);
  }

  @Path("/")
  @Produces("text/plain")
  public static final class Root {
    @GET
    @Path("{work}")
    public String work(@PathParam("work") String work) {
      return Work.perform(work);
    }

    @GET
    @Path("later")
    public CompletionStage<String> later() {
      return Work.later();
    }

    @GET
    @Path("never")
    public CompletionStage<String> never() {
      return Work.never();
    }

    @GET
    @Path("refusedLater")
    public CompletionStage<String> refusedLater() {
      return Work.refusedLater();
    }

    /** A sub-resource locator, so the route's template has two parts. */
    @Path("owners/")
    public Owner owners() {
      return new Owner();
    }
  }

  @Produces("text/plain")
  public static final class Owner {
    @GET
    @Path("{id}")
    public Response find(@PathParam("id") String id) {
      return Response.status(Owners.status(id)).entity(Owners.find(id)).build();
    }
  }

  @Provider
  public static final class Anything implements ExceptionMapper<RuntimeException> {
    @Override
    public Response toResponse(RuntimeException e) {
      return e instanceof WebApplicationException own
          ? own.getResponse()
          : Response.serverError().entity(Work.CATCH_ALL).build();
    }
  }

  @Provider
  public static final class SwitchedOff implements ExceptionMapper<SwitchedOffException> {
    @Override
    public Response toResponse(SwitchedOffException e) {
      return Response.status(418).entity(Work.OWN_PAGE).build();
    }
  }
}
