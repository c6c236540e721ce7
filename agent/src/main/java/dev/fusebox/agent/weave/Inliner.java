package dev.fusebox.agent.weave;

import java.util.Map;
import java.util.Objects;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.implementation.bytecode.constant.IntegerConstant;
import net.bytebuddy.matcher.ElementMatchers;

/** Inlines {@link GuardAdvice}. It adds no field or method, so a loaded class can take it too. */
public final class Inliner {
  /** The site ids of the class being woven. The advice is parsed once, so it cannot hold them. */
  private static final ThreadLocal<Map<String, Integer>> IDS = new ThreadLocal<>();

  private static final Advice ADVICE =
      Advice.withCustomMapping()
          .bind(GuardAdvice.SiteId.class, new SiteIds())
          .to(GuardAdvice.class);

  private static final ByteBuddy BYTE_BUDDY =
      new ByteBuddy(ClassFileVersion.JAVA_V17)
          // Other JVM languages make classes that Java's rules would refuse.
          .with(TypeValidation.DISABLED)
          // No auxiliary fields or initialisers.
          .with(Implementation.Context.Disabled.Factory.INSTANCE)
          // No need to read the supertypes.
          .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
          .ignore(ElementMatchers.none());

  private Inliner() {}

  /**
   * Weaves methods of the class that the descriptions are about.
   *
   * @param ids the site of each method, by {@link Candidate#key}
   */
  public static byte[] weave(Descriptions types, Map<String, Integer> ids) {
    IDS.set(ids);
    try {
      AsmVisitorWrapper advice = ADVICE.on(method -> ids.containsKey(key(method)));
      return BYTE_BUDDY.decorate(types.subject(), types).visit(advice).make().getBytes();
    } finally {
      IDS.remove();
    }
  }

  private static String key(MethodDescription method) {
    return method.getInternalName() + method.getDescriptor();
  }

  private static final class SiteIds implements Advice.OffsetMapping {
    @Override
    public Target resolve(
        TypeDescription type,
        MethodDescription method,
        Assigner assigner,
        Advice.ArgumentHandler arguments,
        Sort sort) {
      int id = Objects.requireNonNull(IDS.get().get(key(method)));
      return new Target.ForStackManipulation(IntegerConstant.forValue(id));
    }
  }
}
