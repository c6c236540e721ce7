package com.example.kotlin

import dev.fusebox.Bulkhead
import dev.fusebox.Fallback
import dev.fusebox.Key
import dev.fusebox.RateLimited
import dev.fusebox.harness.Puppet
import dev.fusebox.tests.frameworks.Calls.admitted
import io.mockk.every
import io.mockk.mockk
import io.mockk.spyk
import io.mockk.verify
import java.io.IOException
import java.lang.reflect.InvocationTargetException

// Each limit has a name, so that a generated method that was guarded too would halve it.

interface Search {
  @RateLimited("4/h", name = "find") fun find(page: Int = 1): String

  @RateLimited("4/h", name = "body") fun withBody(text: String = "") = text

  @RateLimited("4/h", name = "extended") fun extended() = ""

  @RateLimited("4/h", name = "delegated") fun delegated(): String
}

interface NarrowSearch : Search

class Index : NarrowSearch {
  override fun find(page: Int) = ""

  override fun extended() = super.extended() + "!"

  override fun delegated() = ""
}

class Front(search: Search) : Search by search

@JvmInline
value class Id(val text: String) {
  @RateLimited("4/h", name = "shown") fun show(prefix: String = "") = prefix + text
}

class Order(val id: Id)

class Mail {
  @JvmOverloads @RateLimited("4/h", name = "send") fun send(urgent: Boolean = false) = urgent

  @RateLimited("4/h", name = "secret") private fun secret() = ""

  fun secretly() = object : () -> String { override fun invoke() = secret() }

  @JvmSynthetic @RateLimited("4/h") fun hidden() = ""

  @RateLimited("4/h", per = "user") fun named(text: String, user: String) = text + user

  @Fallback("queued") internal fun post(): String = throw IOException()

  internal fun queued() = "queued"

  @RateLimited("4/h", per = "id")
  @Fallback("unknown")
  fun track(@Key("id", property = "id") order: Order, id: Id): String = throw IOException("$order $id")

  fun unknown(order: Order, id: Id) = "unknown ${id.text}".takeIf { order.id == id }

  @Bulkhead(1, isolation = Bulkhead.Isolation.THREAD_POOL) fun pooled() = "pooled"

  companion object {
    @JvmStatic @JvmOverloads @RateLimited("4/h", name = "locate") fun locate(ip: String = "") = ip

    @JvmStatic @Fallback("nowhere") fun city(): String = throw IOException()

    private fun nowhere() = "nowhere"
  }
}

@RateLimited("4/h")
data class Basket(val owner: String, var isPaid: Boolean) {
  val label by lazy { owner }

  fun total() = 1
}

class Plain {
  internal fun inner() = ""

  fun byId(id: Id) = id.text

  companion object Factory {
    fun create() = ""
  }
}

@RateLimited("4/h", name = "top") fun top(text: String = "") = text

@RateLimited("4/h") inline fun copied(body: () -> String) = body()

/** Calls the method that a Java caller would link to. */
private fun fromJava(type: Class<*>, self: Any?, name: String): Any? =
  try {
    type.getMethod(name).invoke(self)
  } catch (e: InvocationTargetException) {
    throw e.targetException
  }

fun defaultArgument() = admitted { Index().find() }

fun overloads() = admitted { fromJava(Mail::class.java, Mail(), "send") }

fun jvmStatic() = admitted { fromJava(Mail::class.java, null, "locate") }

fun interfaceBody() = admitted { Index().withBody() }

fun superCall() = admitted { Index().extended() }

fun delegation() = admitted { Front(Index()).delegated() }

fun privateByAccessor() = admitted { Mail().secretly()() }

fun topLevel() = admitted { top() + copied { "" } }

fun multifile() = admitted { fromJava(Class.forName("com.example.kotlin.Joined"), null, "joined") }

fun valueClass() = admitted { Id("a").show() }

fun hiddenFromJava() = admitted { Mail().hidden() }

fun parameterName(): Int {
  admitted { Mail().named("same", "ann") }
  return admitted { Mail().named("same", "bob") }
}

fun fallbacks() =
  listOf(Mail().post(), Mail().track(Order(Id("a")), Id("a")), fromJava(Mail::class.java, null, "city"))

fun dataClass(): String {
  val basket = Basket("ann", false)
  val generated = admitted {
    basket.isPaid = !basket.isPaid
    basket.copy(owner = basket.owner + basket.label).component1()
  }
  return "$generated ${admitted { basket.total() }}"
}

fun inner() = Plain().inner()

fun byId() = Plain().byId(Id("a"))

fun create() = Plain.create()

fun mockK(): String {
  val search = mockk<Search> { every { find(any()) } returns "stub" }
  val mail = mockk<Mail> { every { send(any()) } returns true }
  val spy = spyk(Mail())
  val pooled = spy.pooled()
  verify(exactly = 1) { spy.pooled() }
  return "${admitted { search.find() }} ${admitted { mail.send() }} $pooled"
}

fun main() = Puppet.serve(Class.forName("com.example.kotlin.ProgramKt"))
