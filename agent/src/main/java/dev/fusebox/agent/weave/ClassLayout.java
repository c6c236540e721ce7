package dev.fusebox.agent.weave;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;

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

  /** Whether a text constant starts with these bytes, and goes on with a capital letter. */
  boolean hasTypeAfter(byte[] prefix) {
    for (int offset : constants) {
      if (bytes[offset] == UTF8 && u2(offset + 1) > prefix.length) {
        int same = 0;
        while (same < prefix.length && bytes[offset + 3 + same] == prefix[same]) {
          same++;
        }
        if (same == prefix.length && Character.isUpperCase(bytes[offset + 3 + same])) {
          return true;
        }
      }
    }
    return false;
  }

  /** Checks that the fields, the methods and the attributes lie one after the other. */
  void checkMembers() {
    int fields = header + 8 + 2 * u2(header + 6);
    afterAttributes(afterMembers(afterMembers(fields)));
  }

  private int afterMembers(int start) {
    int offset = start + 2;
    for (int left = u2(start); left > 0; left--) {
      offset = afterAttributes(offset + 6);
    }
    return offset;
  }

  private int afterAttributes(int start) {
    int offset = start + 2;
    for (int left = u2(start); left > 0; left--) {
      int length = u4(offset + 2);
      require(length >= 0 && length <= bytes.length - offset - 6);
      offset += 6 + length;
    }
    return offset;
  }

  private String className(int reference) {
    int type = constants[u2(reference)];
    int text = constants[u2(type + 1)];
    require(bytes[type] == CLASS && bytes[text] == UTF8);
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
