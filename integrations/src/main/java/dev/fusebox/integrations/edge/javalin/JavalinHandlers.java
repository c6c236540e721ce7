package dev.fusebox.integrations.edge.javalin;

import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import io.javalin.http.Context;
import io.javalin.router.exception.ExceptionMapper;
import org.jspecify.annotations.Nullable;

/** Answers a refusal in place of Javalin's 500, unless one of its exception handlers names it. */
public final class JavalinHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> failed((ExceptionMapper) self, args);
  }

  private static @Nullable Exit failed(ExceptionMapper mapper, Object[] args)
      throws ReflectiveOperationException {
    Refusal refusal = Refusal.in((Throwable) args[1]);
    if (refusal == null) {
      return null;
    }
    Context context = (Context) args[0];
    if (mapper.getHandlers().keySet().stream().map(Class::getName).anyMatch(refusal::isNamedBy)) {
      context.header(Refusal.OUTCOME_HEADER, refusal.outcome().key());
      args[1] = refusal.exception();
      return null;
    }
    refusal.headers().forEach(context::header);
    context.status(refusal.status()).contentType("text/plain").result(refusal.reason());
    return Answer.returning(null);
  }
}
