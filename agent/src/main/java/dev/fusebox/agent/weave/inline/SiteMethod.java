package dev.fusebox.agent.weave.inline;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.description.method.ParameterList;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * A method that is being woven, described to Byte Buddy by its descriptor alone. Advice only boxes
 * and casts, so the types in a signature are never read, and need not exist.
 */
final class SiteMethod extends MethodDescription.Latent {
  private static final List<Class<?>> PRIMITIVES_BY_SORT =
      List.of(
          void.class,
          boolean.class,
          char.class,
          byte.class,
          short.class,
          int.class,
          float.class,
          long.class,
          double.class);

  final int siteId;

  // The superclass works these out anew each time, and the advice asks at every instruction.
  private final TypeDescription.Generic returnType = super.getReturnType();
  private final ParameterList<ParameterDescription.InDefinedShape> parameters =
      new ParameterList.Explicit<>(new ArrayList<>(super.getParameters()));
  private final int stackSize = super.getStackSize();

  SiteMethod(TypeDescription holder, int access, String name, String descriptor, int siteId) {
    super(
        holder,
        new MethodDescription.Token(
            name,
            access,
            describe(Type.getReturnType(descriptor)).asGenericType(),
            parameters(descriptor)));
    this.siteId = siteId;
  }

  @Override
  public TypeDescription.Generic getReturnType() {
    return returnType;
  }

  @Override
  public ParameterList<ParameterDescription.InDefinedShape> getParameters() {
    return parameters;
  }

  @Override
  public int getStackSize() {
    return stackSize;
  }

  private static List<TypeDescription.Generic> parameters(String descriptor) {
    List<TypeDescription.Generic> parameters = new ArrayList<>();
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      parameters.add(describe(parameter).asGenericType());
    }
    return parameters;
  }

  /** A type of which only the name is known. */
  static TypeDescription describe(Type type) {
    return switch (type.getSort()) {
      case Type.OBJECT ->
          new TypeDescription.Latent(type.getClassName(), Opcodes.ACC_PUBLIC, null, List.of());
      case Type.ARRAY ->
          TypeDescription.ArrayProjection.of(describe(type.getElementType()), type.getDimensions());
      default -> TypeDescription.ForLoadedType.of(PRIMITIVES_BY_SORT.get(type.getSort()));
    };
  }
}
