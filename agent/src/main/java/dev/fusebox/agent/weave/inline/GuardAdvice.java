package dev.fusebox.agent.weave.inline;

import static dev.fusebox.agent.weave.inline.MethodWriter.OBJECT;
import static dev.fusebox.agent.weave.inline.MethodWriter.OBJECTS;
import static dev.fusebox.agent.weave.inline.MethodWriter.THROWABLE;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Type.BOOLEAN_TYPE;
import static org.objectweb.asm.Type.INT_TYPE;
import static org.objectweb.asm.Type.LONG_TYPE;

import dev.fusebox.agent.weave.inline.MethodWriter.Variable;
import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.bridge.Ticket;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * The code that is inlined around every woven method, whatever its guards, so that settings can
 * change without weaving again. In Java, it would read:
 *
 * <pre>{@code
 * Bridge site = Bridge.site(ID);
 * long start = site.now();
 * Ticket ticket = site.enter(this, start);
 * if (ticket == null) ticket = site.begin(lookup(), this, arguments, start);
 * if (!ticket.skips) BODY;
 * while (thrown != null || !ticket.exit(start)) {
 *   Object answer = ticket.settle(start, lookup(), this, arguments, returned, thrown);
 *   if (!(answer instanceof Ticket again)) return answer;
 *   ticket = again;
 *   BODY;
 * }
 * return returned;
 * }</pre>
 *
 * <p>A suspend function is entered again each time that it is resumed, which is no new call and
 * goes straight to the body. A new call's body gets the continuation that {@code begin} has left
 * among the arguments.
 *
 * <p>A call that is admitted and succeeds boxes nothing. Keep the code short: it is compiled again
 * for each woven method, and a call of one method among many costs mostly the fetching of it.
 */
public final class GuardAdvice implements Advice {
  private static final Type BRIDGE = Type.getType(Bridge.class);
  private static final Type TICKET = Type.getType(Ticket.class);
  private static final Type LOOKUP = Type.getType(MethodHandles.Lookup.class);

  /** The variables of a call that has begun. Only a suspend function keeps the last two. */
  private record Entry(
      Variable start, Variable ticket, @Nullable Variable lookup, @Nullable Variable arguments) {}

  @Override
  public void write(MethodWriter code, int siteId) {
    code.push(siteId);
    code.call(INVOKESTATIC, BRIDGE, "site", BRIDGE, INT_TYPE);
    Variable site = code.declare(BRIDGE);
    Label body = new Label();
    Entry entry = code.suspends() ? enterSuspending(code, site, body) : enter(code, site);
    Variable start = entry.start;
    Variable ticket = entry.ticket;

    Label returned = new Label();
    Label thrown = new Label();
    code.load(ticket);
    code.getField(TICKET, "skips", BOOLEAN_TYPE);
    code.ifZCmp(IFEQ, body);
    code.pushDefault(code.getReturnType());
    code.goTo(returned);
    code.body(body, returned, thrown);

    Label unsettled = new Label();
    code.place(returned, code.getReturnType());
    code.load(ticket);
    code.load(start);
    code.call(INVOKEVIRTUAL, TICKET, "exit", BOOLEAN_TYPE, LONG_TYPE);
    code.ifZCmp(IFEQ, unsettled);
    code.returnValue();
    code.place(unsettled, code.getReturnType());
    settle(code, entry, code.outcome(thrown));

    Label again = new Label();
    code.dup();
    code.instanceOf(TICKET);
    code.ifZCmp(IFNE, again);
    code.returnObject();
    code.place(again, OBJECT);
    code.checkCast(TICKET);
    code.store(ticket);
    code.goTo(body);
  }

  private static Entry enter(MethodWriter code, Variable site) {
    readClock(code, site);
    Variable start = code.declare(LONG_TYPE);
    askWithoutArguments(code, site, start);
    Entry entry = new Entry(start, code.declare(TICKET), null, null);
    askWithArguments(code, site, entry);
    return entry;
  }

  /** Each call needs its arguments on the way in and on the way out, so they are boxed once. */
  private static Entry enterSuspending(MethodWriter code, Variable site, Label body) {
    code.push(0L);
    Variable start = code.declare(LONG_TYPE);
    code.getStatic(TICKET, "UNGUARDED", TICKET);
    Variable ticket = code.declare(TICKET);
    code.pushDefault(LOOKUP);
    Variable lookup = code.declare(LOOKUP);
    code.pushDefault(OBJECTS);
    Variable arguments = code.declare(OBJECTS);
    jumpIfResumed(code, body);

    readClock(code, site);
    code.store(start);
    loadLookup(code);
    code.store(lookup);
    code.loadArgArray();
    code.store(arguments);
    askWithoutArguments(code, site, start);
    code.store(ticket);
    Entry entry = new Entry(start, ticket, lookup, arguments);
    askWithArguments(code, site, entry);

    int continuation = code.getArgumentTypes().length - 1;
    code.load(arguments);
    code.push(continuation);
    code.arrayLoad(OBJECT);
    code.checkCast(code.getArgumentTypes()[continuation]);
    code.storeArg(continuation);
    return entry;
  }

  /** A state machine resumes its function by passing itself, with the sign of its label set. */
  private static void jumpIfResumed(MethodWriter code, Label body) {
    Type machine = code.stateMachine();
    if (machine == null) {
      return;
    }
    Label called = new Label();
    int continuation = code.getArgumentTypes().length - 1;
    code.loadArg(continuation);
    code.instanceOf(machine);
    code.ifZCmp(IFEQ, called);
    code.loadArg(continuation);
    code.checkCast(machine);
    code.getField(machine, "label", INT_TYPE);
    code.ifZCmp(MethodWriter.LT, body);
    code.place(called);
  }

  private static void readClock(MethodWriter code, Variable site) {
    code.load(site);
    code.call(INVOKEVIRTUAL, BRIDGE, "now", LONG_TYPE);
  }

  private static void askWithoutArguments(MethodWriter code, Variable site, Variable start) {
    code.load(site);
    code.loadSelf();
    code.load(start);
    code.call(INVOKEVIRTUAL, BRIDGE, "enter", TICKET, OBJECT, LONG_TYPE);
  }

  /** Does nothing if there is a ticket already. */
  private static void askWithArguments(MethodWriter code, Variable site, Entry entry) {
    Label entered = new Label();
    code.load(entry.ticket);
    code.ifNonNull(entered);
    code.load(site);
    loadCall(code, entry);
    code.load(entry.start);
    code.call(INVOKEVIRTUAL, BRIDGE, "begin", TICKET, LOOKUP, OBJECT, OBJECTS, LONG_TYPE);
    code.store(entry.ticket);
    code.place(entered);
  }

  private static void settle(MethodWriter code, Entry entry, MethodWriter.Outcome outcome) {
    code.load(entry.ticket);
    code.load(entry.start);
    loadCall(code, entry);
    code.load(outcome.returned());
    code.load(outcome.thrown());
    Type[] taken = {LONG_TYPE, LOOKUP, OBJECT, OBJECTS, OBJECT, THROWABLE};
    code.call(INVOKEVIRTUAL, TICKET, "settle", OBJECT, taken);
  }

  /** Pushes the method's own lookup, its receiver and its arguments. */
  private static void loadCall(MethodWriter code, Entry entry) {
    if (entry.lookup != null && entry.arguments != null) {
      code.load(entry.lookup);
      code.loadSelf();
      code.load(entry.arguments);
    } else {
      loadLookup(code);
      code.loadSelf();
      code.loadArgArray();
    }
  }

  private static void loadLookup(MethodWriter code) {
    code.call(INVOKESTATIC, Type.getType(MethodHandles.class), "lookup", LOOKUP);
  }
}
