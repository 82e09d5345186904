package firmstack;

import ghidra.program.model.pcode.PcodeOp;
import java.util.Arrays;

/**
 * The abstract value of a register or stack slot.
 *
 * @param originIndexes the ascending indexes of the instructions whose immediates `number` was computed from
 * @param sourceUse for an ADDRESS, its use; otherwise the use of the literal that `number` was computed from, or null
 * @param isIndexed whether an unknown offset has been added, which `number` does not include
 */
record Value(Kind kind, long number, int[] originIndexes, AddressUse sourceUse, boolean isIndexed) {
  enum Kind {
    /** A constant that is not known to be an address. */
    NUMBER,
    /** A value to which code adds an offset to form an address: a page, the program counter or the GOT address. */
    BASE,
    /** A BASE plus a constant offset, before the evaluator classifies the sum as an ADDRESS or as another BASE. */
    BASE_PLUS_OFFSET,
    /** A complete address, which is recorded in `sourceUse`. */
    ADDRESS,
    /** An offset from the value of the stack pointer at the function's entry point. */
    STACK_OFFSET,
  }

  private static final int[] NO_ORIGINS = {};
  /** The maximum number of instructions that code uses to build one address. */
  private static final int MAX_ORIGINS = 6;

  static Value of(Kind kind, long number, int... originIndexes) {
    return new Value(kind, number, originIndexes, null, false);
  }

  static Value fromUse(Kind kind, long number, AddressUse sourceUse) {
    return new Value(kind, number, NO_ORIGINS, sourceUse, false);
  }

  Value withKind(Kind newKind) {
    return new Value(newKind, number, originIndexes, sourceUse, isIndexed);
  }

  Value withUnknownOffset() {
    return new Value(kind, number, originIndexes, sourceUse, true);
  }

  Value withNumber(long newNumber, int sizeBytes) {
    return new Value(kind, truncate(newNumber, sizeBytes), originIndexes, sourceUse, isIndexed);
  }

  /** Returns true if the value was computed only from the immediates of the instruction at `instructionIndex`. */
  boolean isImmediateOf(int instructionIndex) {
    return sourceUse == null && originIndexes.length == 1 && originIndexes[0] == instructionIndex;
  }

  /**
   * Returns the result of the binary p-code operation `opcode`. Returns null if code does not use that operation to
   * build addresses, or if the result has more than MAX_ORIGINS origins.
   */
  Value applyOperation(int opcode, Value other, int sizeBytes) {
    Long result = switch (opcode) {
      case PcodeOp.INT_ADD -> number + other.number;
      case PcodeOp.INT_SUB -> number - other.number;
      case PcodeOp.INT_OR -> number | other.number;
      case PcodeOp.INT_AND -> number & other.number;
      case PcodeOp.INT_MULT -> number * other.number;
      case PcodeOp.INT_LEFT -> other.number < Long.SIZE ? number << other.number : 0;
      case PcodeOp.SUBPIECE -> other.number < Long.BYTES ? number >>> (Byte.SIZE * other.number) : 0;
      default -> null;
    };
    int[] mergedIndexes = originIndexes;
    for (int originIndex : other.originIndexes) {
      if (Arrays.binarySearch(mergedIndexes, originIndex) >= 0) continue;
      mergedIndexes = Arrays.copyOf(mergedIndexes, mergedIndexes.length + 1);
      mergedIndexes[mergedIndexes.length - 1] = originIndex;
      Arrays.sort(mergedIndexes);
    }
    if (result == null || mergedIndexes.length > MAX_ORIGINS) return null;
    return new Value(
      kind,
      truncate(result, sizeBytes),
      mergedIndexes,
      sourceUse == null ? other.sourceUse : sourceUse,
      isIndexed || other.isIndexed
    );
  }

  static long truncate(long number, int sizeBytes) {
    return sizeBytes >= Long.BYTES ? number : number & ((1L << (Byte.SIZE * sizeBytes)) - 1);
  }

  static long signExtend(long number, int sizeBytes) {
    int unusedBitCount = Long.SIZE - Byte.SIZE * Math.min(sizeBytes, Long.BYTES);
    return (number << unusedBitCount) >> unusedBitCount;
  }
}
