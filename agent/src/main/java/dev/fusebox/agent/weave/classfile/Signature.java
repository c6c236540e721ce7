package dev.fusebox.agent.weave.classfile;

import dev.fusebox.agent.weave.classfile.GenericType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;

/**
 * The generic types that a class or a method declares, with the variables filled in that a subtype
 * has given. Where a class file has no signature, or a damaged one, they are the erased types.
 */
public final class Signature {
  /** A class's superclass and interfaces; a method's parameters, result and exceptions. */
  public final List<GenericType> types = new ArrayList<>();

  /** What each type variable in scope stands for. */
  private final Map<String, GenericType> variables;

  private Signature(Map<String, GenericType> variables) {
    this.variables = new HashMap<>(variables);
  }

  /**
   * The signature of a class.
   *
   * @param arguments what a subtype gives for its type variables; none if it uses the raw type, and
   *     null if the class is seen from within
   */
  public static Signature of(TypeOutline type, @Nullable List<GenericType> arguments) {
    List<Type> erased = new ArrayList<>();
    for (String supertype : type.supertypes) {
      erased.add(Type.getObjectType(supertype));
    }
    return new Signature(Map.of()).read(type.signature, arguments, erased);
  }

  /** The signature of one of this class's methods. */
  public Signature of(MethodOutline method) {
    List<Type> erased = new ArrayList<>(List.of(Type.getArgumentTypes(method.descriptor)));
    erased.add(Type.getReturnType(method.descriptor));
    for (String exception : method.exceptions) {
      erased.add(Type.getObjectType(exception));
    }
    return new Signature(variables).read(method.signature, null, erased);
  }

  private Signature read(
      @Nullable String signature, @Nullable List<GenericType> arguments, List<Type> erased) {
    List<TypeReader> declared = new ArrayList<>();
    try {
      if (signature != null) {
        new SignatureReader(signature).accept(new Declaration(arguments, declared));
      }
    } catch (RuntimeException damaged) {
      declared.clear();
    }
    // A signature leaves out the exceptions unless one of them is a variable.
    for (int i = 0; i < erased.size(); i++) {
      types.add(
          i < declared.size()
              ? declared.get(i).declaredAs(erased.get(i))
              : GenericType.of(erased.get(i)));
    }
    return this;
  }

  /** Reads the type variables of a class or a method, and then its types in their order. */
  private final class Declaration extends SignatureVisitor {
    private final @Nullable List<GenericType> arguments;
    private final List<TypeReader> declared;
    private final List<String> names = new ArrayList<>();
    private final List<TypeReader> firstBounds = new ArrayList<>();

    Declaration(@Nullable List<GenericType> arguments, List<TypeReader> declared) {
      super(Opcodes.ASM9);
      this.arguments = arguments;
      this.declared = declared;
    }

    @Override
    public void visitFormalTypeParameter(String name) {
      names.add(name);
    }

    @Override
    public SignatureVisitor visitClassBound() {
      TypeReader bound = new TypeReader(INSTANCEOF);
      if (firstBounds.size() < names.size()) {
        firstBounds.add(bound);
      }
      return bound;
    }

    @Override
    public SignatureVisitor visitInterfaceBound() {
      return visitClassBound();
    }

    @Override
    public SignatureVisitor visitSuperclass() {
      return next();
    }

    @Override
    public SignatureVisitor visitInterface() {
      return next();
    }

    @Override
    public SignatureVisitor visitParameterType() {
      return next();
    }

    @Override
    public SignatureVisitor visitReturnType() {
      return next();
    }

    @Override
    public SignatureVisitor visitExceptionType() {
      return next();
    }

    private TypeReader next() {
      for (int i = 0; declared.isEmpty() && i < names.size(); i++) {
        Type bound = firstBounds.get(i).type(GenericType.OBJECT.erasure()).erasure();
        variables.put(
            names.get(i),
            arguments == null
                ? new GenericType(Kind.VARIABLE, bound, names.get(i), List.of())
                : arguments.size() == names.size() ? arguments.get(i) : GenericType.of(bound));
      }
      TypeReader reader = new TypeReader(INSTANCEOF);
      declared.add(reader);
      return reader;
    }
  }

  /** Reads one type. */
  private final class TypeReader extends SignatureVisitor {
    private final char wildcard;
    private final List<TypeReader> arguments = new ArrayList<>();
    private String descriptor = GenericType.OBJECT.erasure().getDescriptor();
    private @Nullable String variable;
    private @Nullable TypeReader element;

    TypeReader(char wildcard) {
      super(Opcodes.ASM9);
      this.wildcard = wildcard;
    }

    /** The type, unless it contradicts the descriptor, as Scala's may for a primitive. */
    GenericType declaredAs(Type erased) {
      boolean agrees =
          variable != null
              ? erased.getSort() >= Type.ARRAY
              : element != null
                  ? erased.getSort() == Type.ARRAY
                  : descriptor.equals(erased.getDescriptor());
      return agrees ? type(erased) : GenericType.of(erased);
    }

    /** The type, given the erasure of a variable whose bound is not known here. */
    GenericType type(Type erased) {
      GenericType type = withoutWildcard(erased);
      return switch (wildcard) {
        case EXTENDS -> new GenericType(Kind.EXTENDS, type.erasure(), "", List.of(type));
        case SUPER -> new GenericType(Kind.SUPER, GenericType.OBJECT.erasure(), "", List.of(type));
        default -> type;
      };
    }

    private GenericType withoutWildcard(Type erased) {
      if (variable != null) {
        GenericType known = variables.get(variable);
        return known == null
                || (known.kind() == Kind.VARIABLE
                    && known.erasure().equals(GenericType.OBJECT.erasure()))
            ? new GenericType(
                Kind.VARIABLE, erased, known == null ? variable : known.variable(), List.of())
            : known;
      }
      if (element != null) {
        Type component =
            erased.getSort() == Type.ARRAY
                ? Type.getType(erased.getDescriptor().substring(1))
                : erased;
        return GenericType.of(Type.getType("[" + element.type(component).erasure()));
      }
      List<GenericType> given = new ArrayList<>();
      for (TypeReader argument : arguments) {
        given.add(argument.type(GenericType.OBJECT.erasure()));
      }
      return new GenericType(Kind.PLAIN, Type.getType(descriptor), "", given);
    }

    @Override
    public void visitBaseType(char primitive) {
      descriptor = String.valueOf(primitive);
    }

    @Override
    public void visitTypeVariable(String name) {
      variable = name;
    }

    @Override
    public SignatureVisitor visitArrayType() {
      element = new TypeReader(INSTANCEOF);
      return element;
    }

    @Override
    public void visitClassType(String name) {
      descriptor = "L" + name + ";";
    }

    @Override
    public void visitInnerClassType(String name) {
      descriptor = descriptor.replace(";", "$" + name + ";");
      arguments.clear();
    }

    @Override
    public void visitTypeArgument() {
      arguments.add(new TypeReader(EXTENDS));
    }

    @Override
    public SignatureVisitor visitTypeArgument(char argumentsWildcard) {
      TypeReader argument = new TypeReader(argumentsWildcard);
      arguments.add(argument);
      return argument;
    }
  }
}
