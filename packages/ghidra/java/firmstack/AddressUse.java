package firmstack;

/** An address that an instruction computes, and how the function uses it afterwards. */
final class AddressUse {

  /** The index, in the function's instruction list, of the instruction that computes `address`. */
  final int instructionIndex;
  final long address;
  /** The address of the literal or GOT slot from which `address` was loaded, or null if it was not loaded. */
  Long pointerSlotAddress;
  /** The size of the load from `address` in the same instruction, or 0 if the instruction only computes `address`. */
  int loadedByteCount;
  /**
   * True if `address` may be an ordinary number: the only evidence is that it lies in the memory of a fixed-address
   * program.
   */
  boolean isGuessed;
  /**
   * The use to whose address a constant was added to form `address`, or null. The instruction text contains that
   * constant.
   */
  AddressUse derivedFrom;
  /**
   * True if the literal at `address` is one part of a computed address, so that its value depends on the link layout.
   */
  boolean isAddressPartLiteral;
  /** True if the function uses `address` as the pointer of a store, or of a load in a later instruction. */
  boolean isDereferenced;
  /** True if the function adds a variable offset to `address`, as in an array access. */
  boolean isIndexed;
  /** True if `address` is an operand of a comparison. */
  boolean isCompared;

  AddressUse(int instructionIndex, long address) {
    this.instructionIndex = instructionIndex;
    this.address = address;
  }

  /** Returns true for a loop's end pointer, which points past its table at data that the function does not access. */
  boolean isOnlyCompared() {
    return isCompared && !isDereferenced && !isIndexed;
  }
}
