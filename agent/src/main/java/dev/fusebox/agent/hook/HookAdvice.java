package dev.fusebox.agent.hook;

import static dev.fusebox.agent.weave.inline.MethodWriter.OBJECT;
import static dev.fusebox.agent.weave.inline.MethodWriter.OBJECTS;
import static dev.fusebox.agent.weave.inline.MethodWriter.THROWABLE;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Type.BOOLEAN_TYPE;
import static org.objectweb.asm.Type.INT_TYPE;

import dev.fusebox.agent.weave.inline.Advice;
import dev.fusebox.agent.weave.inline.MethodWriter;
import dev.fusebox.agent.weave.inline.MethodWriter.Outcome;
import dev.fusebox.agent.weave.inline.MethodWriter.Variable;
import dev.fusebox.core.bridge.Bridge;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * The code that is inlined around every hooked method. In Java, it would read:
 *
 * <pre>{@code
 * Bridge site = Bridge.site(ID);
 * Object[] copy = arguments;
 * Object token = site.before(this, copy);
 * arguments = copy;
 * if (token == null) site = null;
 * if (token == null || !site.replaces(token)) BODY;
 * if (token != null) return site.after(token, returned, thrown);
 * if (thrown != null) throw thrown;
 * return returned;
 * }</pre>
 *
 * <p>The site is dropped because a body that blocks for hours, as a socket's reader does, must not
 * keep the agent loaded.
 */
final class HookAdvice implements Advice {
  private static final Type BRIDGE = Type.getType(Bridge.class);

  @Override
  public void write(MethodWriter code, int siteId) {
    code.push(siteId);
    code.call(INVOKESTATIC, BRIDGE, "site", BRIDGE, INT_TYPE);
    Variable site = code.declare(BRIDGE);
    Variable token = before(code, site);

    Label body = new Label();
    Label returned = new Label();
    Label thrown = new Label();
    Label unwatched = new Label();
    code.load(token);
    code.ifNull(unwatched);
    code.load(site);
    code.load(token);
    code.call(INVOKEVIRTUAL, BRIDGE, "replaces", BOOLEAN_TYPE, OBJECT);
    code.ifZCmp(IFEQ, body);
    code.pushDefault(code.getReturnType());
    code.goTo(returned);
    code.place(unwatched);
    code.pushDefault(BRIDGE);
    code.store(site);
    code.body(body, returned, thrown);

    Label watchedThrow = new Label();
    code.place(thrown, THROWABLE);
    code.load(token);
    code.ifNonNull(watchedThrow);
    code.throwException();

    Label watchedReturn = new Label();
    code.place(returned, code.getReturnType());
    code.load(token);
    code.ifNonNull(watchedReturn);
    code.returnValue();

    code.place(watchedReturn, code.getReturnType());
    Outcome outcome = code.outcome(watchedThrow);
    code.load(site);
    code.load(token);
    code.load(outcome.returned());
    code.load(outcome.thrown());
    code.call(INVOKEVIRTUAL, BRIDGE, "after", OBJECT, OBJECT, OBJECT, THROWABLE);
    code.returnObject();
  }

  /** Calls the site, which may change the arguments, and returns the variable of its token. */
  private static Variable before(MethodWriter code, Variable site) {
    code.loadArgArray();
    Variable copy = code.declare(OBJECTS);
    code.load(site);
    code.loadSelf();
    code.load(copy);
    code.call(INVOKEVIRTUAL, BRIDGE, "before", OBJECT, OBJECT, OBJECTS);
    Variable token = code.declare(OBJECT);
    Type[] arguments = code.getArgumentTypes();
    for (int i = 0; i < arguments.length; i++) {
      code.load(copy);
      code.push(i);
      code.arrayLoad(OBJECT);
      code.unbox(arguments[i]);
      code.storeArg(i);
    }
    return token;
  }
}
