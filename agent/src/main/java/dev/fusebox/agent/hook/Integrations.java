package dev.fusebox.agent.hook;

import dev.fusebox.integrations.client.apache4.Apache4Hooks;
import dev.fusebox.integrations.client.apache5.Apache5Hooks;
import dev.fusebox.integrations.client.grpc.GrpcHooks;
import dev.fusebox.integrations.client.jdbc.JdbcHooks;
import dev.fusebox.integrations.client.jdkhttp.JdkHttpHooks;
import dev.fusebox.integrations.client.jedis.JedisHooks;
import dev.fusebox.integrations.client.kafka.KafkaHooks;
import dev.fusebox.integrations.client.lettuce.LettuceHooks;
import dev.fusebox.integrations.client.loadbalancer.LoadBalancerHooks;
import dev.fusebox.integrations.client.netty.NettyHooks;
import dev.fusebox.integrations.client.okhttp.OkHttpHooks;
import dev.fusebox.integrations.client.pool.PoolHooks;
import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.client.socket.SocketHooks;
import dev.fusebox.integrations.client.urlconnection.UrlConnectionHooks;
import dev.fusebox.integrations.client.webclient.WebClientHooks;
import dev.fusebox.integrations.concurrent.ExecutorHooks;
import dev.fusebox.integrations.concurrent.spring.SpringTaskHooks;
import dev.fusebox.integrations.edge.OtherServerHooks;
import dev.fusebox.integrations.edge.api.FuseboxHooks;
import dev.fusebox.integrations.edge.httpservlet.HttpServletHooks;
import dev.fusebox.integrations.edge.javalin.JavalinHooks;
import dev.fusebox.integrations.edge.jdk.HttpServerHooks;
import dev.fusebox.integrations.edge.jersey.JerseyHooks;
import dev.fusebox.integrations.edge.jetty.JettyHooks;
import dev.fusebox.integrations.edge.resteasy.ResteasyHooks;
import dev.fusebox.integrations.edge.springmvc.SpringMvcHooks;
import dev.fusebox.integrations.edge.tomcat.TomcatHooks;
import dev.fusebox.integrations.edge.undertow.UndertowHooks;
import dev.fusebox.integrations.edge.webflux.WebFluxHooks;
import dev.fusebox.integrations.foreign.resilience4j.Resilience4jHooks;
import dev.fusebox.integrations.foreign.sentinel.SentinelHooks;
import dev.fusebox.integrations.hook.HookSet;
import dev.fusebox.integrations.kotlin.CoroutineHooks;
import dev.fusebox.integrations.monitoring.micrometer.MicrometerHooks;
import dev.fusebox.integrations.reactor.ReactorHooks;
import dev.fusebox.integrations.spy.SpyHooks;
import java.util.ArrayList;
import java.util.List;

/**
 * Every library that the agent hooks, with one line for each folder of {@code integrations}. The
 * classes named here load at start-up, so they hold only names: they must not refer to their
 * library's types, or to their own handlers, except in strings.
 */
public final class Integrations {
  private Integrations() {}

  public static List<HookSet> hookSets() {
    List<HookSet> sets = new ArrayList<>();
    sets.addAll(SocketHooks.sets());
    sets.addAll(UrlConnectionHooks.sets());
    sets.addAll(JdkHttpHooks.sets());
    sets.addAll(OkHttpHooks.sets());
    sets.addAll(Apache4Hooks.sets());
    sets.addAll(Apache5Hooks.sets());
    sets.addAll(NettyHooks.sets());
    sets.addAll(LoadBalancerHooks.sets());
    sets.addAll(WebClientHooks.sets());
    sets.addAll(GrpcHooks.sets());
    sets.addAll(JdbcHooks.sets());
    sets.addAll(PoolHooks.sets());
    sets.addAll(JedisHooks.sets());
    sets.addAll(LettuceHooks.sets());
    sets.addAll(KafkaHooks.sets());
    sets.addAll(ResourceHooks.sets());
    sets.addAll(FuseboxHooks.sets());
    sets.addAll(HttpServerHooks.sets());
    sets.addAll(HttpServletHooks.sets());
    sets.addAll(TomcatHooks.sets());
    sets.addAll(JettyHooks.sets());
    sets.addAll(UndertowHooks.sets());
    sets.addAll(SpringMvcHooks.sets());
    sets.addAll(JavalinHooks.sets());
    sets.addAll(JerseyHooks.sets());
    sets.addAll(ResteasyHooks.sets());
    sets.addAll(OtherServerHooks.sets());
    sets.addAll(WebFluxHooks.sets());
    sets.addAll(ReactorHooks.sets());
    sets.addAll(CoroutineHooks.sets());
    sets.addAll(ExecutorHooks.sets());
    sets.addAll(SpringTaskHooks.sets());
    sets.addAll(Resilience4jHooks.sets());
    sets.addAll(SentinelHooks.sets());
    sets.addAll(MicrometerHooks.sets());
    sets.addAll(SpyHooks.sets());
    return sets;
  }
}
