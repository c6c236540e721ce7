package dev.fusebox.agent.weave.classfile;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of a class file lie, found in one pass that only moves forward. ASM trusts the
 * lengths in a file, so that a damaged one of 700 bytes can keep it busy for many seconds. Reading
 * a damaged file here throws a {@link RuntimeException}.
 */
final class ClassLayout {
  private static final int MAGIC = 0xCAFEBABE;
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final byte[] VISIBLE = "RuntimeVisibleAnnotations".getBytes(US_ASCII);
  private static final byte[] INVISIBLE = "RuntimeInvisibleAnnotations".getBytes(US_ASCII);

  private final byte[] bytes;

  /** The offset of each constant's tag; 0 for an unused index. */
  private final int[] constants;

  /** The offset of the access flags, which the class, its superclass and its interfaces follow. */
  private final int header;

  ClassLayout(byte[] bytes) {
    this.bytes = bytes;
    require(u4(0) == MAGIC);
    constants = new int[u2(8)];
    int offset = 10;
    for (int index = 1; index < constants.length; index++) {
      constants[index] = offset;
      int tag = bytes[offset];
      offset +=
          switch (tag) {
            case UTF8 -> 3 + u2(offset + 1);
            case CLASS, 8, 16, 19, 20 -> 3;
            case 15 -> 4;
            case 3, 4, 9, 10, 11, 12, 17, 18 -> 5;
            case LONG, DOUBLE -> 9;
            default -> throw new IllegalArgumentException("no constant has the tag " + tag);
          };
      if (tag == LONG || tag == DOUBLE) {
        index++;
      }
    }
    header = offset;
  }

  int access() {
    return u2(header);
  }

  String name() {
    return className(header + 2);
  }

  /** The superclass, if there is one, and then the direct interfaces. */
  String[] supertypes() {
    int superclasses = u2(header + 4) == 0 ? 0 : 1;
    String[] names = new String[superclasses + u2(header + 6)];
    for (int i = 0; i < names.length; i++) {
      names[i] = className(i < superclasses ? header + 4 : header + 8 + 2 * (i - superclasses));
    }
    return names;
  }

  /**
   * The internal names of the annotations on the class and on its methods. On the way, it checks
   * that the fields, the methods and the attributes lie one after the other.
   */
  List<String> annotationTypes() {
    BitSet found = new BitSet();
    int fields = header + 8 + 2 * u2(header + 6);
    afterAttributes(afterMembers(afterMembers(fields, null), found), found);
    List<String> names = new ArrayList<>();
    for (int index = found.nextSetBit(0); index >= 0; index = found.nextSetBit(index + 1)) {
      String descriptor = text(index);
      names.add(descriptor.substring(1, descriptor.length() - 1));
    }
    return names;
  }

  private int afterMembers(int start, @Nullable BitSet annotations) {
    int offset = start + 2;
    for (int left = u2(start); left > 0; left--) {
      offset = afterAttributes(offset + 6, annotations);
    }
    return offset;
  }

  private int afterAttributes(int start, @Nullable BitSet annotations) {
    int offset = start + 2;
    for (int left = u2(start); left > 0; left--) {
      int length = u4(offset + 2);
      require(length >= 0 && length <= bytes.length - offset - 6);
      int end = offset + 6 + length;
      if (annotations != null && (isText(u2(offset), VISIBLE) || isText(u2(offset), INVISIBLE))) {
        int next = offset + 8;
        for (int count = u2(offset + 6); count > 0; count--) {
          next = afterAnnotation(next, annotations);
        }
        require(next <= end);
      }
      offset = end;
    }
    return offset;
  }

  /** Notes the constant that names an annotation's type, and those of the annotations in it. */
  private int afterAnnotation(int start, BitSet annotations) {
    annotations.set(u2(start));
    int offset = start + 4;
    for (int left = u2(start + 2); left > 0; left--) {
      offset = afterValue(offset + 2, annotations);
    }
    return offset;
  }

  private int afterValue(int start, BitSet annotations) {
    if (bytes[start] == '@') {
      return afterAnnotation(start + 1, annotations);
    }
    int offset = start + (bytes[start] == 'e' ? 5 : 3);
    for (int left = bytes[start] == '[' ? u2(start + 1) : 0; left > 0; left--) {
      offset = afterValue(offset, annotations);
    }
    return offset;
  }

  private boolean isText(int index, byte[] text) {
    int start = constants[index] + 3;
    return u2(start - 2) == text.length
        && Arrays.equals(bytes, start, start + text.length, text, 0, text.length);
  }

  private String className(int reference) {
    int type = constants[u2(reference)];
    require(bytes[type] == CLASS);
    return text(u2(type + 1));
  }

  private String text(int index) {
    int text = constants[index];
    require(bytes[text] == UTF8);
    try {
      return DataInputStream.readUTF(
          new DataInputStream(new ByteArrayInputStream(bytes, text + 1, bytes.length)));
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private int u2(int offset) {
    return (bytes[offset] & 0xFF) << 8 | (bytes[offset + 1] & 0xFF);
  }

  private int u4(int offset) {
    return u2(offset) << 16 | u2(offset + 2);
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new IllegalArgumentException("its parts do not fit together");
    }
  }
}
