package firmstack;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.stream.JsonWriter;
import ghidra.program.model.address.Address;
import ghidra.program.model.address.AddressSet;
import ghidra.program.model.address.AddressSetView;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Instruction;
import ghidra.program.model.listing.Program;
import ghidra.program.model.mem.MemoryBlock;
import ghidra.program.model.symbol.FlowType;
import ghidra.program.model.symbol.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Extracts the data that comparison needs from each function, as defined in packages/compare/src/functions/identity.ts.
 * One instance serves one program and is thread-safe.
 */
final class Identity {

  private static final int VERSION = 1;
  /** The `entry` value if the function's entry point has no instruction. */
  private static final int ENTRY_INDEX_MISSING = -1;
  /** The `entry` value if the function is in the external block, which contains no instructions. */
  private static final int ENTRY_INDEX_EXTERNAL = -2;
  private static final int MAX_CAPTIONS = 4;
  private static final int MAX_CAPTION_LENGTH = 79;
  /** The maximum number of instructions from the one that computes a jump table's address to the jump. */
  private static final int MAX_SWITCH_INSTRUCTIONS = 8;
  private static final Gson GSON = new Gson();

  private final Program program;
  private final Addresses addresses;
  private final Image image;
  private final OrphanCode orphanCode;
  private final MemoryBlock exceptionTable;
  private final AddressSet pltRanges = new AddressSet();

  Identity(Program program, Addresses addresses) {
    this.program = program;
    this.addresses = addresses;
    image = new Image(program);
    orphanCode = new OrphanCode(program);
    exceptionTable = program.getMemory().getBlock(".gcc_except_table");
    for (MemoryBlock block : program.getMemory().getBlocks()) {
      if (Image.isPlt(block)) pltRanges.add(block.getStart(), block.getEnd());
    }
  }

  /** Writes the identity of `function` as exactly one JSON value. */
  void write(JsonWriter out, Function function) throws IOException {
    GSON.getAdapter(JsonElement.class).write(out, buildIdentityOrNull(function));
  }

  /** Returns JSON null on an exception, which makes the function's verdict `unknown` and does not fail the analysis. */
  private JsonElement buildIdentityOrNull(Function function) {
    try {
      return buildIdentity(function);
    } catch (RuntimeException error) {
      error.printStackTrace();
      return JsonNull.INSTANCE;
    }
  }

  private JsonElement buildIdentity(Function function) {
    List<Instruction> instructions = new ArrayList<>();
    Map<Address, Integer> instructionIndexByAddress = new HashMap<>();
    boolean isStub = Targets.isStub(function);
    AddressSetView codeRanges = isStub ? new AddressSet() : getCodeRanges(function);
    for (Instruction instruction : program.getListing().getInstructions(codeRanges, true)) {
      instructionIndexByAddress.put(instruction.getAddress(), instructions.size());
      if (!isPadding(instruction, codeRanges)) instructions.add(instruction);
    }
    Targets targets = new Targets(image, addresses, function, instructionIndexByAddress);
    Evaluator evaluator = new Evaluator(image);
    List<JsonObject> references = new ArrayList<>();
    Address entryPoint = function.getEntryPoint();
    int entryIndex = instructionIndexByAddress.getOrDefault(
      entryPoint,
      Image.isExternal(program.getMemory().getBlock(entryPoint)) ? ENTRY_INDEX_EXTERNAL : ENTRY_INDEX_MISSING
    );
    if (isStub) references.add(Targets.withProperty(targets.describeFunctionOrImport(entryPoint, function), "at", 0));
    else if (entryIndex >= 0) new Tracer(image, instructions, instructionIndexByAddress, evaluator).traceFunction(
      entryIndex
    );
    else if (entryIndex == ENTRY_INDEX_MISSING) return JsonNull.INSTANCE;

    boolean isIncomplete = addFlowReferences(references, instructions, targets);
    isIncomplete |= addAddressReferences(references, instructions, targets, evaluator);
    references.sort(Comparator.comparingInt(reference -> reference.get("at").getAsInt()));

    JsonObject identity = new JsonObject();
    identity.addProperty("version", VERSION);
    identity.addProperty("instructions", String.join("\n", instructions.stream().map(Object::toString).toList()));
    identity.addProperty("entry", entryIndex);
    JsonArray referenceArray = new JsonArray();
    references.forEach(referenceArray::add);
    identity.add("references", referenceArray);
    identity.add("pieces", GSON.toJsonTree(evaluator.addressPartInstructions.stream().toArray()));
    identity.add("captions", findCaptions(function));
    JsonArray orphanCodeDigests = orphanCode.getAdjacentDigests(function, codeRanges);
    if (orphanCodeDigests.size() > 0) identity.add("loose", orphanCodeDigests);
    if (isIncomplete) identity.addProperty("incomplete", true);
    return identity;
  }

  /**
   * Returns true for an x86 no-op before another instruction. The number of no-ops that align a loop depends on the
   * function's address, so they are omitted and take the index of the next instruction. On other processors no-ops are
   * kept, because firmware uses them for timing.
   */
  private boolean isPadding(Instruction instruction, AddressSetView codeRanges) {
    if (!image.isX86 || !instruction.getMnemonicString().equals("NOP")) return false;
    Address next = instruction.getFallThrough();
    return next != null && codeRanges.contains(next) && program.getListing().getInstructionAt(next) != null;
  }

  /**
   * Returns the body plus exception handlers, which no instruction references, and minus PLT entries that Ghidra
   * included.
   */
  private AddressSetView getCodeRanges(Function function) {
    AddressSet codeRanges = new AddressSet(function.getBody());
    if (!pltRanges.contains(function.getEntryPoint())) codeRanges.delete(pltRanges);
    if (exceptionTable == null) return codeRanges;
    boolean isHandler = false;
    for (Instruction instruction : program.getListing().getInstructions(function.getEntryPoint(), true)) {
      Address address = instruction.getAddress();
      if (function.getBody().contains(address)) continue;
      if (program.getFunctionManager().isInFunction(address)) break;
      for (Reference reference : instruction.getReferenceIteratorTo()) {
        isHandler |= exceptionTable.contains(reference.getFromAddress());
      }
      if (isHandler) codeRanges.add(address, instruction.getMaxAddress());
    }
    return codeRanges;
  }

  /** Adds the targets of direct jumps and calls. Returns true if a jump leads to code that belongs to no function. */
  private boolean addFlowReferences(List<JsonObject> references, List<Instruction> instructions, Targets targets) {
    boolean isIncomplete = false;
    for (int index = 0; index < instructions.size(); index++) {
      Instruction instruction = instructions.get(index);
      if (instruction.getFlowType().isFallthrough()) continue;
      for (Address flowTarget : instruction.getDefaultFlows()) {
        JsonObject target = targets.describeFlowTarget(flowTarget);
        isIncomplete |= instruction.getFlowType().isJump() && hasKind(target, "stray");
        references.add(Targets.withProperty(target, "at", index));
      }
    }
    return isIncomplete;
  }

  /**
   * Adds the targets of the addresses that `evaluator` recorded. Returns true if a switch has cases that Ghidra did not
   * find.
   */
  private boolean addAddressReferences(
    List<JsonObject> references,
    List<Instruction> instructions,
    Targets targets,
    Evaluator evaluator
  ) {
    boolean hasComputedJump = instructions.stream().anyMatch(Identity::isComputedJump);
    long[] jumpTableBases =
      evaluator.globalPointerValue == null ? new long[0] : new long[] { evaluator.globalPointerValue };
    boolean isIncomplete = false;
    for (AddressUse use : evaluator.addressUses) {
      if (use.derivedFrom != null && use.isOnlyCompared()) continue;
      JsonObject target = targets.describeUse(use, hasComputedJump ? jumpTableBases : null);
      references.add(Targets.withProperty(target, "at", use.instructionIndex));
      if (!hasComputedJump || !use.isIndexed || !hasKind(target, "table")) continue;
      JsonArray items = target.getAsJsonArray("items");
      for (JsonElement item : items) isIncomplete |= hasKind(item.getAsJsonObject(), "stray");
      var followingInstructions = instructions.subList(
        use.instructionIndex,
        Math.min(instructions.size(), use.instructionIndex + MAX_SWITCH_INSTRUCTIONS)
      );
      isIncomplete |=
        items.size() == 0 &&
        followingInstructions.stream().anyMatch(next -> isComputedJump(next) && next.getFlows().length == 0);
    }
    return isIncomplete;
  }

  private static boolean isComputedJump(Instruction instruction) {
    FlowType flowType = instruction.getFlowType();
    return flowType.isComputed() && (flowType.isJump() || flowType.isTerminal());
  }

  private static boolean hasKind(JsonObject target, String kind) {
    return target.get("kind").getAsString().equals(kind);
  }

  /** Returns the strings whose pointer directly precedes a pointer to `function` in data, as in a command table. */
  private JsonArray findCaptions(Function function) {
    JsonArray captions = new JsonArray();
    for (Reference reference : program.getReferenceManager().getReferencesTo(function.getEntryPoint())) {
      if (captions.size() == MAX_CAPTIONS) break;
      Address slotAddress = reference.getFromAddress();
      MemoryBlock block = reference.getReferenceType().isData() ? program.getMemory().getBlock(slotAddress) : null;
      if (block == null || block.isExecute() || Image.isGot(block)) continue;
      byte[] precedingBytes = image.readBytes(slotAddress.getOffset() - image.pointerSize, image.pointerSize);
      long pointer =
        precedingBytes.length == image.pointerSize ? image.decodeWord(precedingBytes, 0, image.pointerSize) : 0;
      MemoryBlock targetBlock = image.getBlockAt(pointer);
      boolean isData =
        Image.isReadOnly(targetBlock) &&
        program.getListing().getInstructionContaining(image.toAddress(pointer)) == null;
      String text = isData ? new ReadOnlyData(image).findStringAt(pointer, false) : null;
      if (text != null && !text.isEmpty() && text.length() <= MAX_CAPTION_LENGTH) captions.add(text);
    }
    return captions;
  }
}
