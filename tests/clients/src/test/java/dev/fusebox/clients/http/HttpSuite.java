package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What every HTTP client passes, beside the comparisons that all clients do. */
public interface HttpSuite extends FidelitySuite {
  @Override
  HttpSubject open(boolean tls, Duration timeout) throws Exception;

  @Test
  default void aRequestIsOneTargetWithNoIdOrQueryInItsName() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      subject.call();

      String address = "127.0.0.1:" + subject.server.port();
      assertThat(Agent.targets("http:" + address + "/*"))
          .extracting(TargetStats::name)
          .containsExactly("http:" + address + "/points/*");
      assertThat(Agent.targets("tcp:" + address)).isEmpty();
    }
  }

  @Test
  default void aFaultCanBeHeldToAMethodAndAPath() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      var fault = FaultSpec.on(subject.target()).status(404).body("{}").path("/points/7");

      assertThat(Agent.under(fault.method("get"), () -> subject.get("/points/7?a=b")))
          .isEqualTo("404 {}");
      assertThat(Agent.under(fault, () -> subject.get("/points/8"))).isEqualTo("200 fine");
      assertThat(Agent.under(fault.method("POST"), () -> subject.get("/points/7")))
          .isEqualTo("200 fine");
    }
  }
}
