package dev.fusebox.integrations.reactor;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.ArrayList;
import java.util.List;

/**
 * The places where a Reactor pipeline goes on after a wait, on a thread that may be doing another
 * request's work. All other operators run on the thread of the signal that they receive, so they
 * need no hook. Versions differ in which of these classes they have.
 */
public final class ReactorHooks {
  private static final String CORE = "reactor.core.publisher.";
  private static final String SUBSCRIBE = "subscribe(Lreactor/core/CoreSubscriber;)";

  /** Publishers that signal from a callback, or that several subscribers share. */
  private static final List<String> PUBLISHERS =
      List.of(
          CORE + "MonoCreate",
          CORE + "FluxCreate",
          CORE + "MonoCompletionStage",
          CORE + "FluxSource",
          CORE + "FluxPublish",
          CORE + "SinkOneMulticast",
          CORE + "SinkEmptyMulticast",
          CORE + "SinkManyBestEffort",
          CORE + "SinkManyEmitterProcessor",
          CORE + "SinkManyReplayProcessor",
          CORE + "SinkManyUnicast",
          CORE + "SinkManyUnicastNoBackpressure",
          CORE + "UnicastManySinkNoBackpressure",
          CORE + "DirectProcessor",
          CORE + "EmitterProcessor",
          CORE + "NextProcessor",
          CORE + "ReplayProcessor",
          CORE + "UnicastProcessor",
          "reactor.netty.FutureMono$DeferredFutureMono",
          "reactor.netty.FutureMono$ImmediateFutureMono",
          "reactor.netty.channel.FluxReceive",
          "reactor.netty.channel.MonoSendMany",
          "reactor.pool.SimpleDequePool$QueueBorrowerMono");

  /** The same, for operators that Reactor subscribes to in a loop. */
  private static final List<String> OPERATORS =
      List.of(
          CORE + "MonoFromPublisher",
          CORE + "FluxSource",
          CORE + "MonoCacheTime",
          CORE + "MonoCacheInvalidateIf",
          CORE + "MonoCacheInvalidateWhen",
          CORE + "FluxReplay");

  /** What {@code subscribeOn} and {@code publishOn} hand to a scheduler. */
  private static final List<String> TASKS =
      List.of(
          CORE + "MonoSubscribeOn$SubscribeOnSubscriber",
          CORE + "FluxSubscribeOn$SubscribeOnSubscriber",
          CORE + "FluxSubscribeOnCallable$CallableSubscribeOnSubscription",
          CORE + "FluxSubscribeOnValue$ScheduledScalar",
          CORE + "MonoPublishOn$PublishOnSubscriber",
          CORE + "FluxPublishOn$PublishOnSubscriber",
          CORE + "FluxPublishOn$PublishOnConditionalSubscriber");

  /** Sends a request's body once it has a connection, which another request may be giving back. */
  private static final String REQUEST_SENDER =
      "reactor.netty.http.client.HttpClientConnect$HttpIOHandlerObserver";

  private ReactorHooks() {}

  public static List<HookSet> sets() {
    List<Hook> hooks = new ArrayList<>();
    add(hooks, PUBLISHERS, SUBSCRIBE, "source");
    add(hooks, OPERATORS, "subscribeOrReturn", "source");
    add(hooks, TASKS, "run()", "task");
    add(hooks, List.of(CORE + "MonoDelay"), SUBSCRIBE, "delay");
    add(hooks, List.of(CORE + "FluxInterval"), SUBSCRIBE, "interval");
    add(hooks, List.of(REQUEST_SENDER), "onStateChange", "connected");
    return List.of(
        HookSet.of(
            "Reactor",
            "dev.fusebox.integrations.reactor.ReactorHandlers",
            hooks.toArray(new Hook[0])));
  }

  private static void add(List<Hook> hooks, List<String> types, String method, String role) {
    for (String type : types) {
      hooks.add(Hook.on(type, method, role).optional());
    }
  }
}
