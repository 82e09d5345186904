package firmstack;

import ghidra.program.model.lang.Register;
import java.util.HashMap;
import java.util.Map;

/** The known values of registers and stack slots along one control flow path. An unknown value is null. */
final class Registers {

  /** A register or stack slot. A register's `offset` is its address in Ghidra's register space. */
  private record Slot(long offset, int sizeBytes, Value value) {}

  /** Added to stack offsets, so that they are disjoint from register offsets. */
  private static final long STACK_BASE_OFFSET = 1L << 48;
  /** Stack slots are not tracked beyond this slot count, which bounds the cost of the copy at each branch. */
  private static final int MAX_SLOTS = 256;

  private final int wordSize;
  private final Map<Long, Slot> slotByWordIndex;

  Registers(int wordSize) {
    this(wordSize, new HashMap<>());
  }

  private Registers(int wordSize, Map<Long, Slot> slotByWordIndex) {
    this.wordSize = wordSize;
    this.slotByWordIndex = slotByWordIndex;
  }

  Registers copy() {
    return new Registers(wordSize, new HashMap<>(slotByWordIndex));
  }

  /** Returns a copy in which every value except that of `register` is unknown. */
  Registers copyOnly(Register register) {
    Registers copy = new Registers(wordSize);
    if (register != null) copy.set(register, get(register));
    return copy;
  }

  Value get(long offset, int sizeBytes) {
    Slot slot = slotByWordIndex.get(offset / wordSize);
    if (slot == null || slot.offset() != offset || sizeBytes > slot.sizeBytes()) return null;
    if (sizeBytes == slot.sizeBytes()) return slot.value();
    return slot.value().kind() == Value.Kind.NUMBER ? slot.value().withNumber(slot.value().number(), sizeBytes) : null;
  }

  Value get(Register register) {
    return get(register.getAddress().getOffset(), register.getMinimumByteSize());
  }

  void set(long offset, int sizeBytes, Value value) {
    for (long wordIndex = offset / wordSize; wordIndex * wordSize < offset + sizeBytes; wordIndex++) {
      slotByWordIndex.remove(wordIndex);
    }
    if (
      value != null &&
      sizeBytes > 1 &&
      sizeBytes <= wordSize &&
      (offset < STACK_BASE_OFFSET / 2 || slotByWordIndex.size() < MAX_SLOTS)
    ) {
      slotByWordIndex.put(offset / wordSize, new Slot(offset, sizeBytes, value));
    }
  }

  void set(Register register, Value value) {
    if (register != null) set(register.getAddress().getOffset(), register.getMinimumByteSize(), value);
  }

  Value getStackSlot(long offset, int sizeBytes) {
    return get(STACK_BASE_OFFSET + Value.signExtend(offset, wordSize), sizeBytes);
  }

  void setStackSlot(long offset, int sizeBytes, Value value) {
    set(STACK_BASE_OFFSET + Value.signExtend(offset, wordSize), sizeBytes, value);
  }
}
