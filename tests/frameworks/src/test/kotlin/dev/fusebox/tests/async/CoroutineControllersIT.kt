package dev.fusebox.tests.async

import dev.fusebox.*
import dev.fusebox.control.FaultSpec
import java.net.URI
import java.net.http.HttpClient
import java.net.http.HttpRequest
import java.net.http.HttpResponse
import java.util.concurrent.CompletableFuture
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*
import org.junit.jupiter.api.*
import org.junit.jupiter.api.Assertions.*
import org.junit.jupiter.api.extension.ExtendWith
import org.springframework.context.annotation.AnnotationConfigApplicationContext
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.reactive.config.EnableWebFlux
import org.springframework.web.server.adapter.WebHttpHandlerBuilder
import reactor.netty.http.server.HttpServer

@EnableWebFlux
@RestController
class Orders {
  val opened = CompletableDeferred<Unit>()
  val waiting = AtomicInteger()
  val ticks = MutableSharedFlow<String>(extraBufferCapacity = 1)
  val background = CoroutineScope(Dispatchers.Default)

  @Fallback("guess") suspend fun price() = yield().let { "known" }

  fun guess() = "guessed"

  @Observed suspend fun total() = delay(1).let { coroutineScope { async(Dispatchers.IO) { price() }.await() } }

  @Observed suspend fun receipt() {}

  @Observed
  @GetMapping("/order")
  suspend fun order(): String {
    val total = withContext(Dispatchers.Default) { total() }
    receipt()
    return "$total ${Fusebox.isDegraded()}"
  }

  @CircuitBreaker
  @GetMapping("/orders")
  fun orders() = flow { emit(delay(1).let { price() }) }.flowOn(Dispatchers.IO).map { "$it ${price()}" }

  @RateLimited("1/h") @GetMapping("/limited") suspend fun limited() = yield().let { "once" }

  @GetMapping("/wait")
  suspend fun waitForAnother(): String {
    waiting.incrementAndGet()
    opened.await()
    return price()
  }

  @GetMapping("/open") suspend fun open() = opened.complete(Unit).let { price() }

  @GetMapping("/tick")
  suspend fun startTicking() {
    background.launch {
      while (true) {
        delay(1)
        ticks.emit(price())
      }
    }
  }
}

/** The request follows the coroutines that Spring WebFlux starts for it, and no others. */
@Tag("async")
@ExtendWith(Agent::class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@org.junit.jupiter.api.Timeout(180)
class CoroutineControllersIT {
  private val spring = AnnotationConfigApplicationContext(Orders::class.java)
  private val orders = spring.getBean(Orders::class.java)
  private val server =
    HttpServer.create()
      .host("localhost")
      .handle(ReactorHttpHandlerAdapter(WebHttpHandlerBuilder.applicationContext(spring).build()))
      .bindNow()
  private val client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()

  private fun send(path: String, tester: String): CompletableFuture<HttpResponse<String>> =
    client.sendAsync(
      HttpRequest.newBuilder(URI("http://localhost:${server.port()}$path")).header("X-Tester", tester).build(),
      HttpResponse.BodyHandlers.ofString())

  private fun get(path: String, tester: String) = send(path, tester).join().body()

  @BeforeEach
  fun holdAFaultToAda() =
    Agent.inject(FaultSpec.on("*Orders#price").naturalError().whenHeader("X-Tester=ada"))

  @AfterAll
  fun stop() {
    server.disposeNow()
    spring.close()
    // Test discovery loads other suites' classes, whose annotations are unusable on purpose.
    val ours = Agent.INSTANCE.status().problems().filterNot { it.subject().startsWith("dev.fusebox.tests.frameworks.") }
    assertEquals(listOf<Any>(), ours)
    assertEquals(listOf<Any>(), Agent.INSTANCE.status().notHooked())
  }

  @Test
  fun aHeldFaultAndTheDegradedMarkFollowDelaysDispatchersAndChildren() {
    repeat(PAST_THE_SAMPLE_IN_PAIRS) {
      val answers = listOf("ada", "bob").map { send("/order", it) }
      assertEquals(listOf("guessed true", "known false"), answers.map { it.join().body() })
    }
    assertEquals("guessed guessed", get("/orders", "ada"))
    assertEquals("known known", get("/orders", "bob"))

    fun callees(method: String) = Agent.target("*Orders#$method").wires().map { it.to().substringAfter("#") }
    assertEquals(listOf("total", "receipt"), callees("order"))
    assertEquals(listOf("price"), callees("total"))
  }

  @Test
  fun aCoroutineKeepsItsOwnRequestWhenAnotherResumesIt() {
    val waiters = listOf("bob", "ada").map { send("/wait", it) }
    Agent.until { orders.waiting.get() == 2 }
    val outside = orders.background.async(Dispatchers.Unconfined) { orders.waitForAnother() }

    assertEquals("guessed", get("/open", "ada"))
    assertEquals(listOf("known", "guessed"), waiters.map { it.join().body() })
    assertEquals("known", runBlocking { outside.await() })
  }

  @Test
  fun aLoopThatARequestStartedLeavesThatRequest() = runBlocking {
    get("/tick", "ada")

    // A request that has been answered would otherwise last for a minute.
    withTimeout(45_000) { orders.ticks.first { it == "known" } }
    orders.background.coroutineContext.cancelChildren()
  }

  @Test
  fun aRefusalBecomesAResponse() {
    assertEquals(listOf(200, 429), List(2) { send("/limited", "bob").join().statusCode() })
  }
}

private const val PAST_THE_SAMPLE_IN_PAIRS = Agent.PAST_THE_SAMPLE / 2
