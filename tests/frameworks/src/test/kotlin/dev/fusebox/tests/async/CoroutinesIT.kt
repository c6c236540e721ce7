package dev.fusebox.tests.async

import dev.fusebox.*
import dev.fusebox.control.FaultSpec
import dev.fusebox.tests.async.Agent.PAST_THE_SAMPLE
import dev.fusebox.tests.async.Agent.guard
import dev.fusebox.tests.async.Agent.target
import java.io.IOException
import java.net.ConnectException
import java.util.concurrent.CountDownLatch
import java.util.concurrent.ExecutionException
import java.util.concurrent.Executors
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future
import org.junit.jupiter.api.Assertions.*
import org.junit.jupiter.api.Nested
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.ExtendWith
import org.springframework.aop.framework.ProxyFactory

private fun <T> inBackground(body: suspend () -> T) =
  CoroutineScope(Dispatchers.Default).future(start = CoroutineStart.UNDISPATCHED) { body() }

@JvmInline value class Name(val text: String)

interface Catalog {
  @Observed suspend fun find(page: Int = 1): Int

  @Observed suspend fun withBody() = yield().let { "body" }
}

open class Shelf : Catalog {
  override suspend fun find(page: Int) = yield().let { page }
}

class Corner : Shelf() {
  override suspend fun find(page: Int) = super.find(page).also { yield() }
}

class Shop {
  @Observed
  suspend fun countDown(left: Long, step: Double = 1.0): Long {
    yield()
    return if (left == 0L) 0 else 1 + countDown(left - step.toLong()).also { yield() }
  }

  @Observed suspend fun lastCall() = delay(1)

  @Observed suspend fun <T> plain(body: suspend () -> T) = body()

  @Retry(attempts = 2, backoff = "1ms", budget = 1000)
  @Fallback("spare")
  suspend fun sturdy(body: suspend () -> String) = body()

  private suspend fun spare(body: suspend () -> String, cause: Exception) =
    runCatching { body() }.getOrElse { cause.javaClass.simpleName }

  @Timeout("1h")
  @Retry(attempts = 2, backoff = "1ms", budget = 1000)
  @Fallback("spareFlow")
  fun sturdyFlow(body: suspend () -> String) = flow { emit(body()) }

  private fun spareFlow(body: suspend () -> String) = flow { emit(runCatching { body() }.getOrElse { "spare" }) }

  @Retry(attempts = 2, backoff = "1ms", budget = 1000, failWhen = "isBusy")
  @CircuitBreaker(per = "host", minCalls = 2, openFor = "1h", failWhen = "isBusy")
  suspend fun ask(@Key("host") host: String, answer: () -> String) = yield().let { answer() }

  private fun isBusy(answer: String) = answer == "busy"

  @Timeout("30ms") suspend fun brief(body: suspend () -> Unit) = body()

  @Timeout("1h") suspend fun patient(body: suspend () -> Unit) = body()

  @Retry(attempts = 2, backoff = "1h", maxBackoff = "1h") suspend fun slowRetry(): Unit = throw IOException()

  @Fallback("skip") suspend fun send(): Unit = throw IOException()

  private fun skip() {}

  @Fallback(lastGood = "1h", sameForAll = true)
  suspend fun price(item: String): Int = yield().let { if (down) throw ConnectException() else item.length }

  var down = false

  @Bulkhead(1, isolation = Bulkhead.Isolation.THREAD_POOL)
  fun pooled() = flow { emit(Thread.currentThread()) }
}

/** Each fails as often as it is told to, and then returns with or without suspending. */
class Values(private var failures: Int, private val suspends: Boolean) {
  private suspend fun attempt() {
    if (suspends) yield()
    if (failures-- > 0) throw IOException()
  }

  @Retry(attempts = 2, backoff = "1ms", budget = 1000)
  @Fallback("nobody")
  suspend fun name() = attempt().let { Name("ann") }

  fun nobody() = Name("nobody")

  @Retry(attempts = 3, backoff = "1ms", budget = 1000)
  suspend fun noName(): Name? = attempt().let { null }

  @Retry(attempts = 3, backoff = "1ms", budget = 1000)
  suspend fun emptyResult(): Result<String?> = attempt().let { Result.success(null) }

  @Retry(attempts = 3, backoff = "1ms", budget = 1000)
  suspend fun noResult(): Result<String>? = attempt().let { null }

  @Retry(attempts = 3, backoff = "1ms", budget = 1000)
  suspend fun failedResult(): Result<String> = attempt().let { Result.failure(IOException("kept")) }
}

@Tag("async")
@ExtendWith(Agent::class)
@org.junit.jupiter.api.Timeout(180)
class CoroutinesIT {
  private val shop = Shop()

  /** Runs a test often enough to take both the sampled way and the short one. */
  private fun often(test: suspend CoroutineScope.() -> Unit) =
    runBlocking { repeat(PAST_THE_SAMPLE) { test() } }

  @Nested
  inner class OfSuspend : AsyncSuite() {
    @Observed suspend fun fetch(work: Work): String = work.start().await().also { yield() }

    suspend fun spare(work: Work, cause: Throwable): String = work.after(cause).start().await()

    override fun call(work: Work) = inBackground { fetch(work) }
  }

  @Nested
  inner class OfFlow : StreamSuite() {
    @Observed fun fetch(work: Work) = flow { emit(work.start().await()) }

    fun spare(work: Work, cause: Throwable) = flow { emit(work.after(cause).start().await()) }

    @Observed fun numbers(source: Iterable<Int>) = source.asFlow()

    override fun call(work: Work) = inBackground { fetch(work).single() }

    override fun take(count: Int, source: Iterable<Int>) =
      runBlocking { flow { emitAll(numbers(source)) }.take(count).toList() }
  }

  @Test
  fun aResumptionIsNoCallButARecursionIs() {
    often { assertEquals(3, shop.countDown(3)) }

    assertEquals(4L * PAST_THE_SAMPLE, target("*Shop#countDown").calls())
  }

  @Test
  fun interfacesOverridesAndSpringsProxiesCountEachCallOnce() {
    val proxies =
      listOf(true, false).map { ProxyFactory(Shelf()).apply { isProxyTargetClass = it }.proxy as Catalog }
    val catalogs = proxies + Shelf() + Corner()
    often { catalogs.forEach { assertEquals("1 body", "${it.find()} ${it.withBody()}") } }

    for (method in listOf("find", "withBody")) {
      val calls = Agent.INSTANCE.targets("dev.fusebox.tests.async.*#$method").sumOf { it.calls() }
      assertEquals(4L * PAST_THE_SAMPLE, calls, method)
    }
  }

  @Test
  fun bodiesRetriesFallbacksAndTheCallerStayInTheCoroutinesContext() {
    val user = ThreadLocal<String>()
    Executors.newSingleThreadExecutor().asCoroutineDispatcher().use { dispatcher ->
      runBlocking(dispatcher + CoroutineName("order") + user.asContextElement("ann")) {
        suspend fun where() =
          listOf(Thread.currentThread(), currentCoroutineContext()[CoroutineName], user.get())
        val home = where()
        repeat(PAST_THE_SAMPLE) {
          val seen = mutableListOf<Any>()
          shop.lastCall()
          seen.add(where())
          shop.sturdy {
            seen.add(where())
            withContext(Dispatchers.IO) { throw IOException() }
          }
          seen.add(where())
          shop.patient { seen.add(where()) }
          assertEquals(List(6) { home }, seen)
        }
        assertEquals(home[0], shop.pooled().single())
      }
    }
  }

  @Test
  fun aFlowStaysInItsCollectorsContextAndIsNotBlamedForItsFailure() {
    Executors.newSingleThreadExecutor().asCoroutineDispatcher().use { dispatcher ->
      runBlocking(dispatcher + CoroutineName("order")) {
        suspend fun where() = listOf(Thread.currentThread(), currentCoroutineContext()[CoroutineName])
        val home = where()
        val seen = mutableListOf<Any>()
        shop
          .sturdyFlow {
            seen.add(where())
            withContext(Dispatchers.IO) { throw IOException() }
          }
          .collect { seen.add(where()) }
        assertEquals(List(4) { home }, seen)

        var runs = 0
        val outcome = runCatching { shop.sturdyFlow { "run ${++runs}" }.collect { throw IOException(it) } }
        assertEquals("run 1", outcome.exceptionOrNull()?.message)
        assertEquals(1, runs)
        assertEquals(1, target("*Shop#sturdyFlow").outcomes().ok())
      }
    }
  }

  @Test
  fun aResultMayBeRetriedAndOpensOnlyItsOwnKeysBreaker() = runBlocking {
    repeat(PAST_THE_SAMPLE) { assertEquals("fine", shop.ask("well") { "fine" }) }
    var runs = 0

    assertEquals("busy", shop.ask("ill") { runs++.let { "busy" } })
    assertEquals(2, runs)
    assertTrue(runCatching { shop.ask("ill") { "fine" } }.exceptionOrNull() is CircuitOpenException)
    assertEquals("fine", shop.ask("well") { "fine" })
  }

  @Test
  fun aCancelledBodyCleansUpBeforeItsCallerGoesOn() = often {
    for (guarded in listOf<suspend (suspend () -> Unit) -> Unit>({ shop.plain(it) }, { shop.patient(it) })) {
      val steps = mutableListOf<String>()
      suspend fun step(name: String, body: suspend () -> Unit) =
        try {
          body()
        } finally {
          withContext(NonCancellable) { if (name == "body") repeat(3) { yield() } }
          steps.add(name)
        }
      launch(start = CoroutineStart.UNDISPATCHED) { step("caller") { guarded { step("body") { awaitCancellation() } } } }
        .cancelAndJoin()
      assertEquals(listOf("body", "caller"), steps)
    }
  }

  @Test
  fun cancellingAWaitForARetryDoesNotFailTheParent() = runBlocking {
    launch(start = CoroutineStart.UNDISPATCHED) { shop.slowRetry() }.cancelAndJoin()

    assertEquals(1, target("*Shop#slowRetry").outcomes().cancelled())
  }

  @Test
  fun theBodysOwnTimeoutIsAFailureAndTheCallersIsNot() = runBlocking {
    assertEquals("TimeoutCancellationException", shop.sturdy { withTimeout(1) { awaitCancellation() } })
    val fallbacks = target("*Shop#sturdy").fallbacks()

    assertNull(withTimeoutOrNull(20) { shop.sturdy { awaitCancellation() } })
    assertEquals(fallbacks, target("*Shop#sturdy").fallbacks())
  }

  @Test
  fun aTimeoutLeavesBlockedWorkBehindAndDoesNotCancelTheCaller() {
    val blocked = CountDownLatch(1)
    runBlocking {
      val outcome = runCatching { shop.brief { withContext(Dispatchers.IO) { blocked.await() } } }

      assertTrue(outcome.exceptionOrNull() is TimedOutException)
      assertTrue(isActive)
    }
    blocked.countDown()
  }

  @Test
  fun aGuardedFunctionMayEmitAndThrowsWhatItThrew() = often {
    val numbers = flow {
      shop.plain { emit(1) }
      shop.patient { emit(2) }
    }
    assertEquals(listOf(1, 2), numbers.toList())
    val wrapped = runCatching { shop.plain<Unit> { throw ExecutionException(IOException()) } }
    assertTrue(wrapped.exceptionOrNull() is ExecutionException)
  }

  @Test
  fun valueClassesKeepTheirValuesWhicheverWayTheyCome() = runBlocking {
    repeat(PAST_THE_SAMPLE) { round ->
      fun values() = Values(failures = round % 3, suspends = round % 2 == 0)
      assertEquals(if (round % 3 == 2) "nobody" else "ann", values().name().text)
      assertNull(values().noName())
      assertNull(values().noResult())
      assertNull(values().emptyResult().getOrThrow())
      assertEquals("kept", values().failedResult().exceptionOrNull()?.message)
    }
  }

  @Test
  fun aPlainFunctionALastGoodResultOrALiteralMayStandIn() = runBlocking {
    shop.send()
    assertEquals(3, shop.price("tea"))
    shop.down = true
    assertEquals(3, shop.price("tea"))

    guard("*Shop#price", "fallback.return=7")
    assertEquals(7, shop.price("coffee"))
    Agent.inject(FaultSpec.on("*Shop#price").returns("9"))
    assertEquals(9, shop.price("milk"))
  }
}
