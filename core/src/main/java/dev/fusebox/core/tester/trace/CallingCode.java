package dev.fusebox.core.tester.trace;

import java.util.ArrayList;
import java.util.List;

/**
 * Where a call comes from.
 *
 * @param client the innermost class outside the agent
 * @param lines the application's own frames, innermost first. Reactive code may have none
 */
record CallingCode(String client, List<String> lines) {
  static final CallingCode UNKNOWN = new CallingCode("", List.of());

  private static final int MAX_LINES = 4;

  private static final List<String> AGENT =
      List.of("dev.fusebox.core.", "dev.fusebox.integrations.", "dev.fusebox.agent.", "java.lang.");

  /** The JDK, and the libraries that stand between an application's code and its clients. */
  private static final List<String> LIBRARIES =
      List.of(
          ("java. javax. jakarta. jdk. sun. com.sun. kotlin. kotlinx. scala. groovy."
                  + " org.springframework. org.apache. org.eclipse. org.glassfish. org.jboss."
                  + " org.hibernate. org.jooq. org.jdbi. org.mybatis. com.baomidou. com.querydsl."
                  + " org.postgresql. org.mariadb. com.mysql. org.h2. org.hsqldb. org.sqlite."
                  + " oracle. com.microsoft.sqlserver. com.zaxxer. com.mchange. com.p6spy."
                  + " com.alibaba.druid. com.alibaba.csp. io.agroal. okhttp3. okio. retrofit2."
                  + " feign. reactor. io.reactivex. io.netty. io.grpc. io.lettuce. redis.clients."
                  + " io.javalin. io.undertow. org.xnio. io.vertx. io.quarkus. io.micronaut."
                  + " io.smallrye. io.micrometer. io.opentelemetry. io.github.resilience4j."
                  + " dev.failsafe. com.google.common. com.github.benmanes. com.fasterxml."
                  + " tools.jackson. org.aspectj. software.amazon. com.mongodb."
                  + " net.ttddyy. net.sf.log4jdbc. com.github.gavlyukovskiy. brave.")
              .split(" ", -1));

  /** Spring's own samples are applications. */
  private static final String SAMPLES = "org.springframework.samples.";

  static CallingCode here() {
    return of(new Throwable().getStackTrace());
  }

  static CallingCode of(StackTraceElement[] frames) {
    String client = "";
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < frames.length && lines.size() < MAX_LINES; i++) {
      StackTraceElement frame = frames[i];
      String type = frame.getClassName();
      if (AGENT.stream().anyMatch(type::startsWith)) {
        continue;
      }
      client = client.isEmpty() ? type : client;
      boolean own = type.startsWith(SAMPLES) || LIBRARIES.stream().noneMatch(type::startsWith);
      // A generated proxy has no source, and so no line.
      if (own && frame.getFileName() != null && frame.getLineNumber() > 0) {
        lines.add(
            "%s.%s(%s:%s)"
                .formatted(
                    type, frame.getMethodName(), frame.getFileName(), frame.getLineNumber()));
      }
    }
    return new CallingCode(client, lines);
  }
}
