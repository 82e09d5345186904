package firmstack;

import firmstack.Value.Kind;
import ghidra.program.model.lang.Register;
import ghidra.program.model.listing.Instruction;
import ghidra.program.model.mem.MemoryBlock;
import ghidra.program.model.pcode.PcodeOp;
import ghidra.program.model.pcode.Varnode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Evaluates the p-code of one function's instructions by constant propagation, and records each address that they
 * compute. A null `Value` means that the value is unknown.
 */
final class Evaluator {

  private static final Set<String> PAGE_LOAD_MNEMONICS = Set.of("adrp", "auipc", "pcalau12i");
  private static final Set<String> ADDRESS_LOAD_MNEMONICS = Set.of("adr", "adr.w", "LEA");
  /** On Arm, reading the program counter gives the instruction's address plus up to this many bytes. */
  private static final int MAX_ARM_PC_OFFSET = 8;
  private static final int LOW_HALF_MASK = 0xffff;

  final List<AddressUse> addressUses = new ArrayList<>();
  /** The indexes of the instructions whose immediate is part of an address, such as a page or a low half. */
  final BitSet addressPartInstructions = new BitSet();
  /** The value of the global pointer, or null if it is unknown. MIPS jump table items are relative to it. */
  Long globalPointerValue;

  private final Image image;
  private final Map<Long, Value> temporaryByOffset = new HashMap<>();
  private Registers registers;
  private Instruction instruction;
  private int instructionIndex;
  /** The index in `addressUses` at which the current instruction's uses start. */
  private int firstUseIndex;

  Evaluator(Image image) {
    this.image = image;
  }

  /** Records the addresses that `instruction` computes, and updates `registers` if `shouldApplyWrites` is true. */
  void evaluateInstruction(
    int instructionIndex,
    Instruction instruction,
    Registers registers,
    boolean shouldApplyWrites
  ) {
    this.instructionIndex = instructionIndex;
    this.instruction = instruction;
    this.registers = registers;
    firstUseIndex = addressUses.size();
    temporaryByOffset.clear();
    for (PcodeOp op : instruction.getPcode()) {
      if (op.getOpcode() == PcodeOp.STORE && !shouldApplyWrites) continue;
      Value result = evaluateOperation(op);
      Varnode output = op.getOutput();
      if (output == null) continue;
      if (output.isUnique()) temporaryByOffset.put(output.getOffset(), result);
      else if (output.isAddress()) recordUse(output.getOffset());
      else if (shouldApplyWrites) assignRegister(output, result);
    }
  }

  /** Marks the addresses in the two register operands of a compare-and-branch instruction, such as MIPS `bne`. */
  void markBranchOperandsCompared(Instruction branch, Registers registers) {
    Register left = branch.getRegister(0);
    Register right = branch.getNumOperands() > 1 ? branch.getRegister(1) : null;
    if (left != null && right != null && !right.isZero()) markCompared(registers.get(left), registers.get(right));
  }

  private Value evaluateOperation(PcodeOp op) {
    int opcode = op.getOpcode();
    if (opcode == PcodeOp.BRANCH || opcode == PcodeOp.CBRANCH || opcode == PcodeOp.CALL) return null;
    if (opcode == PcodeOp.LOAD) return evaluateLoad(readVarnode(op.getInput(1)), op.getOutput().getSize());
    if (opcode == PcodeOp.STORE) return evaluateStore(readVarnode(op.getInput(1)), op.getInput(2));
    Value left = op.getNumInputs() > 0 ? readVarnode(op.getInput(0)) : null;
    Value right = op.getNumInputs() > 1 ? readVarnode(op.getInput(1)) : null;
    for (int i = 2; i < op.getNumInputs(); i++) readVarnode(op.getInput(i));
    if (left == null && right == null) return null;
    int sizeBytes = op.getOutput() == null ? 0 : op.getOutput().getSize();
    switch (opcode) {
      case PcodeOp.COPY, PcodeOp.INT_ZEXT:
        return left;
      case PcodeOp.INT_SEXT:
        return left.withNumber(Value.signExtend(left.number(), op.getInput(0).getSize()), sizeBytes);
      case PcodeOp.INT_ADD:
        return left == null || (left.kind() == Kind.NUMBER && right != null)
          ? evaluateAddition(opcode, right, left, sizeBytes)
          : evaluateAddition(opcode, left, right, sizeBytes);
      case PcodeOp.INT_SUB:
        if (left != null && hasKind(right, Kind.NUMBER)) return evaluateAddition(opcode, left, right, sizeBytes);
        return markCompared(left, right);
      case PcodeOp.INT_EQUAL, PcodeOp.INT_NOTEQUAL, PcodeOp.INT_LESS, PcodeOp.INT_LESSEQUAL:
        // Every addition sets flags by comparing its result with zero.
        return hasKind(left, Kind.NUMBER) || hasKind(right, Kind.NUMBER) ? null : markCompared(left, right);
      case PcodeOp.BRANCHIND, PcodeOp.CALLIND:
        return hasKind(left, Kind.BASE_PLUS_OFFSET) ? recordCompletedAddress(left) : null;
      default:
        if (opcode == PcodeOp.INT_AND && hasKind(right, Kind.NUMBER) && left != null && left.kind() != Kind.NUMBER) {
          // The mask aligns the stack pointer or the program counter.
          return left.kind() == Kind.ADDRESS ? null : left.withNumber(left.number() & right.number(), sizeBytes);
        }
        return hasKind(left, Kind.NUMBER) && hasKind(right, Kind.NUMBER) && !left.isIndexed()
          ? left.applyOperation(opcode, right, sizeBytes)
          : null;
    }
  }

  /** Evaluates an INT_ADD or an INT_SUB. `offset` is null if it is unknown. */
  private Value evaluateAddition(int opcode, Value base, Value offset, int sizeBytes) {
    if (offset == null) {
      if (base.kind() == Kind.ADDRESS) base.sourceUse().isIndexed = true;
      boolean isHighHalf =
        image.isMips && hasKind(base, Kind.NUMBER) && (base.number() & LOW_HALF_MASK) == 0 && base.number() != 0;
      return isHighHalf || base.kind() == Kind.BASE || base.kind() == Kind.BASE_PLUS_OFFSET
        ? base.withUnknownOffset()
        : null;
    }
    if (offset.kind() != Kind.NUMBER) {
      for (Value value : List.of(base, offset)) if (value.kind() == Kind.ADDRESS) value.sourceUse().isIndexed = true;
      return null;
    }
    // Without section names, the GOT is recognizable only by offsets into it that are loaded from literals.
    boolean isGotOffset =
      base.kind() == Kind.ADDRESS && offset.sourceUse() != null && image.isPositionIndependent && !image.hasGotSection;
    // Hand-written Arm code adds a literal to the literal's own address.
    boolean isSelfRelative =
      base.kind() == Kind.ADDRESS && offset.sourceUse() != null && offset.sourceUse().address == base.number();
    if (isSelfRelative) base.sourceUse().isAddressPartLiteral = true;
    if (isGotOffset || isSelfRelative) {
      return evaluateAddition(opcode, Value.of(Kind.BASE, base.number()), offset, sizeBytes);
    }
    Value sum = base.applyOperation(opcode, offset, sizeBytes);
    if (sum == null || base.kind() == Kind.NUMBER) return sum;
    if (base.kind() == Kind.BASE || base.kind() == Kind.BASE_PLUS_OFFSET) return sum.withKind(Kind.BASE_PLUS_OFFSET);
    // In the first iteration of a loop, the index is also a known number.
    if (base.kind() == Kind.ADDRESS && !offset.isImmediateOf(instructionIndex)) base.sourceUse().isIndexed = true;
    return base.withNumber(sum.number(), sizeBytes);
  }

  /** Marks each operand that is an address as compared. Returns null, because the result is not tracked. */
  private Value markCompared(Value left, Value right) {
    for (Value value : new Value[] { left, right }) {
      if (hasKind(value, Kind.ADDRESS) && value.number() == value.sourceUse().address) {
        value.sourceUse().isCompared = true;
      }
    }
    return null;
  }

  private Value readVarnode(Varnode varnode) {
    long offset = varnode.getOffset();
    if (varnode.isUnique()) return temporaryByOffset.get(offset);
    if (varnode.isRegister()) return registers.get(offset, varnode.getSize());
    if (varnode.isAddress()) return loadLiteral(recordUse(offset), varnode.getSize(), false);
    long number = Value.truncate(offset, varnode.getSize());
    long pcOffset = number - instruction.getAddress().getOffset();
    if (image.isArm && pcOffset >= 0 && pcOffset <= MAX_ARM_PC_OFFSET) return Value.of(Kind.BASE, number);
    if (image.isX86 && image.mayBeAddress(number)) {
      AddressUse use = recordUse(number);
      use.isGuessed = image.pointerSize == 4 || !instruction.getMnemonicString().equals("LEA") || hasRegisterInput();
      return Value.fromUse(Kind.ADDRESS, number, use);
    }
    return Value.of(Kind.NUMBER, number, instructionIndex);
  }

  private boolean hasRegisterInput() {
    for (Object input : instruction.getOpObjects(1)) {
      if (input instanceof Register) return true;
    }
    return false;
  }

  private void assignRegister(Varnode register, Value value) {
    boolean isGlobalPointer =
      image.globalPointerRegister != null && register.getAddress().equals(image.globalPointerRegister.getAddress());
    if (value != null && register.getSize() >= image.pointerSize / 2) value = classifyResult(value, isGlobalPointer);
    if (isGlobalPointer && hasKind(value, Kind.BASE)) globalPointerValue = value.number();
    // The global pointer is being restored from a stack frame that was not tracked.
    if (isGlobalPointer && value == null && globalPointerValue != null) value = Value.of(Kind.BASE, globalPointerValue);
    registers.set(register.getOffset(), register.getSize(), value);
  }

  /**
   * Returns the value that the current instruction writes to a register, converted to a BASE or an ADDRESS if it is
   * one.
   */
  private Value classifyResult(Value value, boolean isGlobalPointer) {
    if (value.kind() == Kind.ADDRESS) return recordDerivedAddress(value);
    String mnemonic = instruction.getMnemonicString();
    if (
      value.kind() == Kind.NUMBER && value.isImmediateOf(instructionIndex) && PAGE_LOAD_MNEMONICS.contains(mnemonic)
    ) {
      return convertToBase(value);
    }
    // An Arm PLT entry computes the address of its GOT slot in several additions.
    if (
      image.isArm &&
      value.kind() != Kind.STACK_OFFSET &&
      Image.isPlt(image.getBlockAt(instruction.getAddress().getOffset()))
    ) {
      if (!value.isImmediateOf(instructionIndex) || ADDRESS_LOAD_MNEMONICS.contains(mnemonic)) {
        return convertToBase(value);
      }
    }
    boolean isAddressLoad =
      ADDRESS_LOAD_MNEMONICS.contains(mnemonic) &&
      !value.isIndexed() &&
      ((value.kind() == Kind.BASE && image.isArm) ||
        (value.kind() == Kind.NUMBER && value.isImmediateOf(instructionIndex)));
    if (isAddressLoad) return Value.fromUse(Kind.ADDRESS, value.number(), recordUse(value.number()));
    boolean isBuiltFromImmediates =
      value.kind() == Kind.NUMBER &&
      value.originIndexes().length > 1 &&
      image.pointerSize == 4 &&
      !image.isX86 &&
      !image.isPositionIndependent;
    if (value.kind() == Kind.BASE_PLUS_OFFSET || isBuiltFromImmediates) {
      if (isGlobalPointer || (!isBuiltFromImmediates && Image.isGot(image.getBlockAt(value.number())))) {
        return convertToBase(value);
      }
      if (!isBuiltFromImmediates) return recordCompletedAddress(value);
      if (!image.mayBeAddress(value.number())) return value;
      Value address = recordCompletedAddress(value);
      address.sourceUse().isGuessed = true;
      return address;
    }
    return value;
  }

  private Value convertToBase(Value value) {
    markAddressParts(value);
    return Value.of(Kind.BASE, value.number());
  }

  /** Records `value` as an address, and marks the immediates and the literal that it was computed from. */
  private Value recordCompletedAddress(Value value) {
    markAddressParts(value);
    AddressUse use = recordUse(value.number());
    use.isIndexed |= value.isIndexed();
    return Value.fromUse(Kind.ADDRESS, value.number(), use);
  }

  private void markAddressParts(Value value) {
    for (int originIndex : value.originIndexes()) addressPartInstructions.set(originIndex);
    if (value.sourceUse() != null) value.sourceUse().isAddressPartLiteral = true;
  }

  /**
   * Records an address that is a constant offset from an earlier one, because compilers reach several objects from one
   * section anchor. Only read-only objects are recorded, because the others have no content to compare.
   */
  private Value recordDerivedAddress(Value address) {
    AddressUse anchorUse = address.sourceUse();
    if (address.number() <= anchorUse.address || !Image.isReadOnly(image.getBlockAt(address.number()))) return address;
    AddressUse use = recordUse(address.number());
    use.derivedFrom = anchorUse;
    use.isGuessed = anchorUse.isGuessed;
    return Value.fromUse(Kind.ADDRESS, address.number(), use);
  }

  private Value evaluateLoad(Value pointer, int sizeBytes) {
    if (hasKind(pointer, Kind.STACK_OFFSET)) return registers.getStackSlot(pointer.number(), sizeBytes);
    if (hasKind(pointer, Kind.ADDRESS) && pointer.sourceUse().instructionIndex != instructionIndex) {
      for (AddressUse use = pointer.sourceUse(); use != null; use = use.derivedFrom) use.isDereferenced = true;
      if (pointer.number() == pointer.sourceUse().address || !Image.isReadOnly(image.getBlockAt(pointer.number()))) {
        return null;
      }
      AddressUse use = recordUse(pointer.number());
      use.derivedFrom = pointer.sourceUse();
      loadLiteral(use, sizeBytes, false);
      return null;
    }
    AddressUse use = recordAccess(pointer);
    boolean isGotSlot =
      image.isMips &&
      image.isPositionIndependent &&
      hasKind(pointer, Kind.BASE_PLUS_OFFSET) &&
      globalPointerValue != null &&
      Math.abs(pointer.number() - globalPointerValue) <= LOW_HALF_MASK / 2 + 1 &&
      !image.hasGotSection;
    return use == null || use.isIndexed ? null : loadLiteral(use, sizeBytes, isGotSlot);
  }

  private Value evaluateStore(Value pointer, Varnode storedVarnode) {
    Value value = readVarnode(storedVarnode);
    if (hasKind(pointer, Kind.STACK_OFFSET)) registers.setStackSlot(pointer.number(), storedVarnode.getSize(), value);
    else if (hasKind(pointer, Kind.ADDRESS)) pointer.sourceUse().isDereferenced = true;
    else recordAccess(pointer);
    return null;
  }

  /** Records the address that a load or a store accesses. Returns null if `pointer` is not an address. */
  private AddressUse recordAccess(Value pointer) {
    if (pointer == null) return null;
    if (pointer.kind() == Kind.ADDRESS) return pointer.sourceUse();
    if (pointer.kind() == Kind.NUMBER) {
      if (pointer.isImmediateOf(instructionIndex)) {
        return image.getBlockAt(pointer.number()) == null ? null : recordUse(pointer.number());
      }
      if (!image.mayBeAddress(pointer.number())) return null;
    }
    addressPartInstructions.set(instructionIndex);
    return recordCompletedAddress(pointer).sourceUse();
  }

  /**
   * Returns the value of the literal or GOT slot at `slotUse.address`, or null if the memory there is not constant. If
   * the value is an address, its use replaces `slotUse`.
   */
  private Value loadLiteral(AddressUse slotUse, int sizeBytes, boolean isGotSlot) {
    slotUse.loadedByteCount = Math.max(slotUse.loadedByteCount, sizeBytes);
    MemoryBlock block = image.getBlockAt(slotUse.address);
    isGotSlot |= Image.isGot(block);
    if (sizeBytes > Long.BYTES || (!isGotSlot && !Image.isReadOnly(block))) return null;
    byte[] bytes = image.readBytes(slotUse.address, sizeBytes);
    if (bytes.length < sizeBytes) return null;
    long word = image.decodeWord(bytes, 0, sizeBytes);
    boolean isMipsGotPage = isGotSlot && image.isMips && (word & LOW_HALF_MASK) == 0;
    boolean isKnownAddress = image.containsAddress(word) && (isGotSlot || image.hasRelocation(slotUse.address));
    if (sizeBytes != image.pointerSize || (!isMipsGotPage && !isKnownAddress && !image.mayBeAddress(word))) {
      return Value.fromUse(Kind.NUMBER, word, slotUse);
    }
    addressUses.subList(firstUseIndex, addressUses.size()).remove(slotUse);
    // Ghidra does not relocate the GOT slot for the first page, whose value is 0.
    if (isMipsGotPage) return Value.of(Kind.BASE, word == 0 ? image.program.getImageBase().getOffset() : word);
    AddressUse use = recordUse(word);
    use.pointerSlotAddress = slotUse.address;
    use.isGuessed = !isKnownAddress;
    return Value.fromUse(Kind.ADDRESS, word, use);
  }

  /**
   * Returns the current instruction's use of `address`, and adds it if it is new. The p-code of one instruction can
   * contain an address many times.
   */
  private AddressUse recordUse(long address) {
    for (AddressUse use : addressUses.subList(firstUseIndex, addressUses.size())) {
      if (use.address == address) return use;
    }
    AddressUse use = new AddressUse(instructionIndex, address);
    addressUses.add(use);
    return use;
  }

  private static boolean hasKind(Value value, Kind kind) {
    return value != null && value.kind() == kind;
  }
}
