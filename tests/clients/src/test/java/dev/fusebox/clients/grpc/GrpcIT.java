package dev.fusebox.clients.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.Futures;
import dev.fusebox.clients.GuardsSuite;
import dev.fusebox.clients.RelayedSubject;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.TestCertificate;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

public class GrpcIT implements FidelitySuite, DeadlineSuite, GuardsSuite {
  private static final AtomicInteger SERVICES = new AtomicInteger();

  private static final class Text implements MethodDescriptor.Marshaller<String> {
    @Override
    public InputStream stream(String value) {
      return new ByteArrayInputStream(value.getBytes(UTF_8));
    }

    @Override
    public String parse(InputStream stream) {
      try {
        return new String(stream.readAllBytes(), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** A server with one method, under a name of its own. */
  private static final class Points {
    final MethodDescriptor<String, String> method =
        MethodDescriptor.newBuilder(new Text(), new Text())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("acme.Points" + SERVICES.incrementAndGet() + "/Get")
            .build();
    final AtomicInteger received = new AtomicInteger();
    final Server server;
    volatile boolean outOfOrder;

    Points(boolean tls) throws IOException {
      ServerCredentials credentials =
          tls
              ? TlsServerCredentials.create(
                  TestCertificate.certificatePem().toFile(), TestCertificate.keyPem().toFile())
              : InsecureServerCredentials.create();
      server =
          NettyServerBuilder.forAddress(
                  new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), credentials)
              .addService(
                  ServerServiceDefinition.builder(method.getServiceName())
                      .addMethod(method, ServerCalls.asyncUnaryCall((request, reply) -> get(reply)))
                      .build())
              .build()
              .start();
    }

    private void get(StreamObserver<String> reply) {
      received.incrementAndGet();
      if (outOfOrder) {
        reply.onError(Status.ABORTED.withDescription(Trouble.BODY).asException());
      } else {
        reply.onNext("fine");
        reply.onCompleted();
      }
    }
  }

  public static final class Stub extends RelayedSubject {
    private final Points points;
    private final ManagedChannel channel;
    private final Duration timeout;

    private Stub(Points points, boolean tls, Duration timeout) throws IOException {
      super(points.server.getPort());
      this.points = points;
      this.timeout = timeout;
      ChannelCredentials credentials =
          tls
              ? TlsChannelCredentials.newBuilder()
                  .trustManager(TestCertificate.trustManager())
                  .build()
              : InsecureChannelCredentials.create();
      channel = Grpc.newChannelBuilderForAddress("127.0.0.1", relay.port(), credentials).build();
    }

    @Override
    public String target() {
      return "grpc:" + points.method.getFullMethodName();
    }

    /** Every failure has the same type, so the answer is its code, and the server's description. */
    @Override
    public String call() {
      CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(timeout.toMillis(), MILLISECONDS);
      try {
        return ClientCalls.blockingUnaryCall(channel, points.method, options, "42");
      } catch (StatusRuntimeException e) {
        Status status = e.getStatus();
        if (status.getCause() instanceof TimedOutException) {
          assertThat(status.getCode()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);
          throw e;
        }
        return switch (status.getCode()) {
          case DEADLINE_EXCEEDED -> status.getCode().name();
          case ABORTED -> status.getCode() + " " + status.getDescription();
          default -> throw e;
        };
      }
    }

    Future<String> callLater() {
      return callLater(CallOptions.DEFAULT);
    }

    Future<String> callLater(CallOptions options) {
      return ClientCalls.futureUnaryCall(channel.newCall(points.method, options), "42");
    }

    @Override
    public void misbehave(Trouble trouble) throws Exception {
      points.outOfOrder = trouble == Trouble.STATUS;
      super.misbehave(trouble);
    }

    /** A channel that has failed to connect backs off, which no fault makes it do. */
    @Override
    public void recover() throws Exception {
      points.outOfOrder = false;
      super.recover();
      Agent.eventually(
          () -> {
            channel.resetConnectBackoff();
            assertThat(channel.getState(true)).isEqualTo(ConnectivityState.READY);
          });
    }

    @Override
    public int received() {
      return points.received.get();
    }

    @Override
    public void closeClient() {
      channel.shutdownNow();
      points.server.shutdownNow();
    }
  }

  @Override
  public Stub open(boolean tls, Duration timeout) throws IOException {
    return new Stub(new Points(tls), tls, timeout);
  }

  @Override
  public int status() {
    return Status.Code.ABORTED.value();
  }

  @Override
  public void assertNamedError(Throwable thrown) {
    assertThat(thrown)
        .isInstanceOf(StatusRuntimeException.class)
        .hasCauseInstanceOf(OutOfStock.class);
  }

  @Override
  public Class<? extends Exception> refusal() {
    return StatusRuntimeException.class;
  }

  @Override
  public Class<? extends Exception> timeout() {
    return StatusRuntimeException.class;
  }

  @Test
  void aCallThatWaitsForAGuardBlocksNobodyAndCanBeCancelled() throws Exception {
    try (Stub subject = open(false, PATIENT);
        var unused = Agent.guard(subject.target(), "bulkhead.value=1", "bulkhead.maxWait=1m")) {
      Future<String> first;
      Future<String> last;
      try (var hang = Agent.inject(FaultSpec.on(subject.target()).hang(true).first(1))) {
        first = subject.callLater();
        Future<String> cancelled = subject.callLater();
        last = subject.callLater();
        cancelled.cancel(true);
        assertThat(last).isNotDone();
      }

      assertThat(List.of(first.get(), last.get())).containsOnly("fine");
      assertThat(subject.received()).isEqualTo(2);
    }
  }

  @Test
  void anHttpStatusArrivesAsItWouldFromAProxy() throws Exception {
    try (Stub subject = open(false, PATIENT)) {
      assertThatThrownBy(
              () -> Agent.under(FaultSpec.on(subject.target()).status(503), subject::call))
          .hasMessage("UNAVAILABLE: HTTP status code 503");
    }
  }

  @Test
  void aCallThatWaitsForReadyOutlastsAServerThatIsDown() throws Exception {
    try (Stub subject = open(false, PATIENT)) {
      CallOptions waits = CallOptions.DEFAULT.withWaitForReady();

      Future<String> patient =
          Agent.under(
              FaultSpec.on(subject.target()).down(true),
              () -> {
                Future<String> first = subject.callLater(waits);
                Future<String> hasty =
                    subject.callLater(waits.withDeadlineAfter(200, MILLISECONDS));
                assertThatThrownBy(() -> Futures.get(hasty))
                    .hasMessageStartingWith("DEADLINE_EXCEEDED");
                assertThat(subject.received()).isZero();
                return first;
              });

      assertThat(patient.get()).isEqualTo("fine");
    }
  }

  @Test
  void cancellingTheContextEndsAHangThatBlocksNobody() throws Exception {
    try (Stub subject = open(false, PATIENT);
        Context.CancellableContext context = Context.current().withCancellation()) {
      Agent.Lease hang = Agent.inject(FaultSpec.on(subject.target()).hang(true));
      try (hang) {
        Future<String> held = context.call(subject::callLater);
        Agent.eventually(() -> assertThat(subject.received()).isEqualTo(1));
        assertThat(held).isNotDone();

        context.cancel(null);

        assertThatThrownBy(() -> Futures.get(held)).hasMessageStartingWith("CANCELLED");
        assertThat(Agent.targets(subject.target()).get(0).outcomes().cancelled()).isEqualTo(1);
      }
    }
  }
}
