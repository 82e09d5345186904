package firmstack;

import firmstack.Value.Kind;
import ghidra.program.model.address.Address;
import ghidra.program.model.lang.Register;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Instruction;
import ghidra.program.model.symbol.FlowType;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Finds the addresses that a function computes, by evaluating each instruction once along the first path that reaches
 * it. Ghidra's references are insufficient: which ones it creates depends on the load addresses, and they do not
 * identify the instructions whose immediates are parts of an address.
 */
final class Tracer {

  private static final String PC_THUNK_FIXUP_PREFIX = "get_pc_thunk_";

  private record PendingPath(int startIndex, Registers registers) {}

  private final Image image;
  private final List<Instruction> instructions;
  private final Map<Address, Integer> instructionIndexByAddress;
  private final Evaluator evaluator;
  private final BitSet visitedIndexes = new BitSet();

  Tracer(
    Image image,
    List<Instruction> instructions,
    Map<Address, Integer> instructionIndexByAddress,
    Evaluator evaluator
  ) {
    this.image = image;
    this.instructions = instructions;
    this.instructionIndexByAddress = instructionIndexByAddress;
    this.evaluator = evaluator;
  }

  void traceFunction(int entryIndex) {
    Registers firstPathRegisters = tracePaths(
      entryIndex,
      createEntryRegisters(instructions.get(entryIndex).getAddress())
    );
    // Trace unreached code: exception handlers, and switch cases that Ghidra did not recover.
    for (int index; (index = visitedIndexes.nextClearBit(0)) < instructions.size(); ) {
      tracePaths(index, firstPathRegisters.copyOnly(image.globalPointerRegister));
    }
  }

  private Registers createEntryRegisters(Address entryPoint) {
    Registers registers = new Registers(image.pointerSize);
    registers.set(image.stackPointerRegister, Value.of(Kind.STACK_OFFSET, 0));
    if (image.isMips) registers.set(image.program.getRegister("t9"), Value.of(Kind.BASE, entryPoint.getOffset()));
    Register globalPointerRegister = image.globalPointerRegister;
    BigInteger assumedGlobalPointer =
      globalPointerRegister == null
        ? null
        : image.program.getProgramContext().getValue(globalPointerRegister, entryPoint, false);
    if (assumedGlobalPointer != null) {
      registers.set(globalPointerRegister, Value.of(Kind.BASE, assumedGlobalPointer.longValue()));
    }
    return registers;
  }

  /**
   * Evaluates the unvisited instructions that are reachable from `startIndex`. Returns `initialRegisters`, updated to
   * the state at the end of the fall-through path.
   */
  private Registers tracePaths(int startIndex, Registers initialRegisters) {
    Deque<PendingPath> pendingPaths = new ArrayDeque<>(List.of(new PendingPath(startIndex, initialRegisters)));
    while (!pendingPaths.isEmpty()) {
      PendingPath path = pendingPaths.pop();
      Registers registers = path.registers();
      for (Integer index = path.startIndex(); index != null && !visitedIndexes.get(index); ) {
        Instruction instruction = instructions.get(index);
        FlowType flowType = instruction.getFlowType();
        visitInstruction(index, instruction, registers);
        for (Address target : flowType.isFallthrough() ? new Address[0] : instruction.getFlows()) {
          Integer targetIndex = instructionIndexByAddress.get(target);
          if (flowType.isCall()) applyPcThunkResult(instruction, target, registers);
          else if (targetIndex != null && !visitedIndexes.get(targetIndex)) pendingPaths.push(
            new PendingPath(targetIndex, registers.copy())
          );
        }
        index = instructionIndexByAddress.get(instruction.getFallThrough());
      }
    }
    return initialRegisters;
  }

  private void visitInstruction(int index, Instruction instruction, Registers registers) {
    visitedIndexes.set(index);
    FlowType flowType = instruction.getFlowType();
    if (instruction.getDelaySlotDepth() > 0) {
      if (flowType.isConditional()) evaluator.markBranchOperandsCompared(instruction, registers);
      // The branch's p-code includes that of its delay slot, whose addresses must be recorded for the delay slot.
      if (index + 1 < instructions.size()) visitInstruction(index + 1, instructions.get(index + 1), registers);
      if (image.isMips && instruction.getMnemonicString().equals("bal")) {
        long returnAddress = instruction.getAddress().getOffset() + 2L * instruction.getLength();
        registers.set(image.program.getRegister("ra"), Value.of(Kind.BASE, returnAddress));
      }
    } else if (flowType.isFallthrough()) {
      evaluator.evaluateInstruction(index, instruction, registers, true);
    } else if (flowType.isComputed() || (flowType.isJump() && !image.isX86)) {
      // A conditional return must not modify the registers of the fall-through path.
      evaluator.evaluateInstruction(index, instruction, registers, false);
    }
    // Other registers keep their values, because a compiler reads one after a call only if the callee preserves it.
    if (flowType.isCall()) registers.set(image.returnRegister, null);
  }

  /** 32-bit x86 code obtains its own address by calling a thunk that returns it in a register. */
  private void applyPcThunkResult(Instruction call, Address target, Registers registers) {
    if (!image.isX86 || image.pointerSize != 4) return;
    Function callee = image.program.getFunctionManager().getFunctionAt(target);
    String callFixup = callee == null ? null : callee.getCallFixup();
    if (callFixup == null || !callFixup.startsWith(PC_THUNK_FIXUP_PREFIX)) return;
    Register register = image.program.getRegister(
      "E" + callFixup.substring(PC_THUNK_FIXUP_PREFIX.length()).toUpperCase()
    );
    registers.set(register, Value.of(Kind.BASE, call.getMaxAddress().getOffset() + 1));
  }
}
