package com.example.guest;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;

/** A second Byte Buddy agent, which counts the calls of a guarded method; and its application. */
public final class OtherAgent {
  public static int seen;
  private static Instrumentation instrumentation;

  private OtherAgent() {}

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
    new AgentBuilder.Default()
        .disableClassFormatChanges()
        .with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
        .with(AgentBuilder.Listener.StreamWriting.toSystemError().withErrorsOnly())
        .type(named("com.example.guest.Guarded"))
        .transform(
            (builder, type, loader, module, domain) ->
                builder.visit(Advice.to(Counter.class).on(named("limited"))))
        .installOn(given);
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Puppet.serve(OtherAgent.class);
  }

  static String limited() {
    return Guest.limited();
  }

  static void broken() throws IOException {
    Guest.broken();
  }

  static int seen() {
    return seen;
  }

  static void retransform() throws UnmodifiableClassException {
    instrumentation.retransformClasses(Guarded.class);
  }

  static final class Counter {
    private Counter() {}

    @Advice.OnMethodEnter
    static void count() {
      seen++;
    }
  }
}
