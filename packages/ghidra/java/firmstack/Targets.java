package firmstack;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import ghidra.program.model.address.Address;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Instruction;
import ghidra.program.model.mem.MemoryBlock;
import ghidra.program.model.symbol.Reference;
import ghidra.program.model.symbol.SourceType;
import ghidra.program.model.symbol.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;

/** Describes the addresses that one function uses, each as a `Target` of packages/compare/src/functions/identity.ts. */
final class Targets {

  /** A longer string is truncated, and the digest of its full text is appended. */
  private static final int MAX_TEXT_LENGTH = 200;
  /** Shorter text in the `.text` section is assumed to be code that Ghidra did not disassemble. */
  private static final int MIN_TEXT_LENGTH_IN_CODE = 6;
  private static final int TABLE_HEAD_BYTES = 128;
  private static final int JUMP_TABLE_ITEM_BYTES = 4;
  /** The maximum distance from the function's entry point to a switch case that Ghidra did not disassemble. */
  private static final int MAX_CASE_DISTANCE_BYTES = 1 << 16;
  private static final int MAX_PLT_ENTRY_INSTRUCTIONS = 5;
  private static final int PAGE_OFFSET_MASK = 0xfff;
  /** A table's digest excludes trailing zeros, so an all-zero table has the digest of no bytes. */
  private static final String ALL_ZERO_DIGEST = computeDigest(new byte[0]);

  private final Image image;
  private final Addresses addresses;
  private final ReadOnlyData readOnlyData;
  private final Function currentFunction;
  private final Map<Address, Integer> instructionIndexByAddress;

  Targets(Image image, Addresses addresses, Function currentFunction, Map<Address, Integer> instructionIndexByAddress) {
    this.image = image;
    this.addresses = addresses;
    this.currentFunction = currentFunction;
    this.instructionIndexByAddress = instructionIndexByAddress;
    readOnlyData = new ReadOnlyData(image);
  }

  /** Returns true for a PLT entry or a linker's veneer, but not for a source function that only jumps to another. */
  static boolean isStub(Function function) {
    if (!function.isThunk()) return false;
    MemoryBlock block = function.getProgram().getMemory().getBlock(function.getEntryPoint());
    if (block == null || !block.getName().equals(".text")) return true;
    Instruction lastInstruction = function
      .getProgram()
      .getListing()
      .getInstructionContaining(function.getBody().getMaxAddress());
    return lastInstruction == null || lastInstruction.getFlowType().isComputed();
  }

  /**
   * Returns the target of `use`. `jumpTableBases` are the addresses, besides the table's own, to which jump table items
   * may be relative. It is null if the function has no computed jump.
   */
  JsonObject describeUse(AddressUse use, long[] jumpTableBases) {
    MemoryBlock block = image.getBlockAt(use.address);
    JsonObject target;
    if (use.isAddressPartLiteral) target = withProperty(
      createTarget("constant", image.toAddress(use.address)),
      "bytes",
      ""
    );
    else if (use.loadedByteCount > 0 && !use.isIndexed) target = describeLoadTarget(use, block);
    else target = describePointerTarget(use, block, jumpTableBases);
    if (use.isGuessed) target.addProperty("guessed", true);
    if (use.pointerSlotAddress != null) {
      target.addProperty("via", formatAddress(image.toAddress(use.pointerSlotAddress)));
    }
    return target;
  }

  /** Describes the import, global or constant that an instruction loads directly. */
  private JsonObject describeLoadTarget(AddressUse use, MemoryBlock block) {
    Address address = image.toAddress(use.address);
    if (use.loadedByteCount == image.pointerSize && block != null && !block.isExecute()) {
      for (Reference reference : image.program.getReferenceManager().getReferencesFrom(address)) {
        Symbol symbol = reference.isExternalReference() ? findSymbolAt(reference.getToAddress()) : null;
        if (symbol != null) return withProperty(createTarget("import", address), "name", symbol.getName());
      }
    }
    if (!Image.isReadOnly(block)) return describeGlobal(address, block);
    byte[] bytes = image.readBytes(use.address, use.loadedByteCount);
    return withProperty(createTarget("constant", address), "bytes", HexFormat.of().formatHex(bytes));
  }

  /** Describes the object whose address an instruction takes or indexes. */
  private JsonObject describePointerTarget(AddressUse use, MemoryBlock block, long[] jumpTableBases) {
    JsonObject target = describeCodePointer(use.address, use.isGuessed, !use.isIndexed && !use.isDereferenced);
    if (target != null) return target;
    Address address = image.toAddress(use.address);
    if (!Image.isReadOnly(block)) {
      return use.isOnlyCompared() && !Image.isExternal(block)
        ? describeEndPointer(address)
        : describeGlobal(address, block);
    }
    if (use.isIndexed && jumpTableBases != null && (target = describeJumpTable(use.address, jumpTableBases)) != null) {
      return target;
    }
    boolean isAccessed = use.isIndexed || use.isDereferenced;
    String text = readOnlyData.findStringAt(use.address, use.isIndexed);
    boolean isAtPageBoundary =
      (use.address & PAGE_OFFSET_MASK) == 0 || (use.address & PAGE_OFFSET_MASK) == PAGE_OFFSET_MASK;
    boolean isString = text != null && !text.isEmpty() && readOnlyData.isStringStart(use.address);
    if (use.isGuessed && isAtPageBoundary && !isAccessed && !isString) return createTarget("number", address);
    if (use.isOnlyCompared() && !isString) return describeEndPointer(address);
    if (text != null) return createStringTarget(address, text);
    JsonObject table = describeTable(use.address, isAccessed);
    // All-zero data is identical at every address, so a guessed address of such data is compared as a global.
    boolean isAllZero =
      table.get("digest").getAsString().equals(ALL_ZERO_DIGEST) && table.getAsJsonArray("items").size() == 0;
    return use.isGuessed && isAllZero ? describeGlobal(address, block) : table;
  }

  /** Describes the destination of a jump or a call. */
  JsonObject describeFlowTarget(Address address) {
    Integer index = instructionIndexByAddress.get(address);
    if (index != null) return withProperty(createTarget("label", address), "index", index);
    Function function = Image.findFunctionContaining(image.program, address);
    boolean isKnownStub = function != null && isStub(function) && function.getEntryPoint().equals(address);
    JsonObject pltTarget = isKnownStub ? null : describePltTarget(address);
    if (pltTarget != null) return pltTarget;
    if (function == null) return createTarget("stray", address);
    if (!function.getEntryPoint().equals(address)) {
      return createFunctionTarget(address, function, address.subtract(function.getEntryPoint()));
    }
    return describeFunctionOrImport(address, function);
  }

  /**
   * Describes the target of the PLT entry at `address` by evaluating its instructions, or returns null if there is
   * none. A PLT entry reached only by jumps is not a stub function: Ghidra adds it to the body of the first function
   * that references it.
   */
  private JsonObject describePltTarget(Address address) {
    if (!Image.isPlt(image.getBlockAt(address.getOffset()))) return null;
    Evaluator evaluator = new Evaluator(image);
    Registers registers = new Registers(image.pointerSize);
    var instructions = image.program.getListing().getInstructions(address, true);
    for (int index = 0; index < MAX_PLT_ENTRY_INSTRUCTIONS && instructions.hasNext(); index++) {
      evaluator.evaluateInstruction(index, instructions.next(), registers, true);
      for (AddressUse use : evaluator.addressUses) {
        if (use.pointerSlotAddress == null) continue;
        return Image.isPlt(image.getBlockAt(use.address))
          ? null
          : withProperty(describeTableItem(use.address, false), "address", formatAddress(address));
      }
    }
    return null;
  }

  /** Describes `function` or, if it is a stub, the function or import at the end of its chain of stubs. */
  JsonObject describeFunctionOrImport(Address address, Function function) {
    while (isStub(function)) function = function.getThunkedFunction(false);
    if (function.isExternal()) {
      return withProperty(createTarget("import", address), "name", FunctionRecords.getQualifiedName(function));
    }
    return createFunctionTarget(address, function, 0);
  }

  /** Describes the code at `pointer`, or returns null if there is none. */
  private JsonObject describeCodePointer(long pointer, boolean isGuessed, boolean mayBeUndisassembledCode) {
    MemoryBlock block = image.getBlockAt(pointer);
    if (block == null || (!block.isExecute() && !Image.isExternal(block))) return null;
    // The low bit of a pointer selects Thumb or MIPS16.
    boolean hasModeBit = (image.isArm || image.isMips) && (pointer & 1) == 1;
    Address address = image.toAddress(hasModeBit ? pointer - 1 : pointer);
    Function function = image.program.getFunctionManager().getFunctionAt(address);
    Instruction instruction = function != null ? null : image.program.getListing().getInstructionContaining(address);
    JsonObject target;
    if (function != null || instructionIndexByAddress.containsKey(address)) target = describeFlowTarget(address);
    else if (instruction == null) {
      if (!block.getName().equals(".text") || !mayBeUndisassembledCode) return null;
      String text = readOnlyData.findStringAt(pointer, false);
      if (text != null && text.length() >= MIN_TEXT_LENGTH_IN_CODE) return null;
      target = createTarget("stray", address);
    } else {
      target = instruction.getAddress().equals(address) ? describeFlowTarget(address) : null;
      if (target == null || (isGuessed && target.has("offset"))) {
        target = createTarget(isGuessed ? "number" : "stray", address);
      }
    }
    return withProperty(target, "address", formatAddress(image.toAddress(pointer)));
  }

  /** Describes data by its address and symbol, without its content. A symbol in the external block is an import. */
  private JsonObject describeGlobal(Address address, MemoryBlock block) {
    Symbol symbol = findSymbolAt(address);
    if (symbol != null && Image.isExternal(block)) {
      return withProperty(createTarget("import", address), "name", symbol.getName());
    }
    JsonObject target = createTarget("global", address);
    if (symbol != null && symbol.getSource() == SourceType.IMPORTED && !symbol.getName().startsWith("_")) {
      target.addProperty("name", symbol.getName(true));
    }
    if (block == null) return target;
    JsonArray blockRange = new JsonArray();
    blockRange.add(formatAddress(block.getStart()));
    blockRange.add(formatAddress(block.getEnd()));
    target.add("block", blockRange);
    return target;
  }

  /** Describes the end address of an object. It equals the start of the next object only in some link layouts. */
  private JsonObject describeEndPointer(Address address) {
    JsonObject target = describeGlobal(address, image.getBlockAt(address.getOffset() - 1));
    target.remove("name");
    target.addProperty("kind", "global");
    target.addProperty("end", true);
    return target;
  }

  /**
   * Describes a table of signed offsets to code, which are relative to one of `otherBases` or to `address`. Returns
   * null if no base gives at least two cases.
   */
  private JsonObject describeJumpTable(long address, long[] otherBases) {
    byte[] bytes = readOnlyData.readTable(address, true);
    long[] bases = Arrays.copyOf(otherBases, otherBases.length + 1);
    bases[otherBases.length] = address;
    for (long base : bases) {
      JsonArray cases = new JsonArray();
      for (
        int itemOffset = 0;
        itemOffset + JUMP_TABLE_ITEM_BYTES <= bytes.length;
        itemOffset += JUMP_TABLE_ITEM_BYTES
      ) {
        long target =
          base + Value.signExtend(image.decodeWord(bytes, itemOffset, JUMP_TABLE_ITEM_BYTES), JUMP_TABLE_ITEM_BYTES);
        Address caseAddress = image.toAddress(image.isArm ? target & ~1 : target);
        boolean isCode = image.program.getListing().getInstructionAt(caseAddress) != null;
        boolean isNear = Math.abs(target - currentFunction.getEntryPoint().getOffset()) < MAX_CASE_DISTANCE_BYTES;
        MemoryBlock block = image.getBlockAt(target);
        if (
          !isCode &&
          !(isNear && block != null && block.getName().equals(".text") && !block.contains(image.toAddress(base)))
        ) {
          break;
        }
        cases.add(withProperty(describeFlowTarget(caseAddress), "at", itemOffset));
      }
      if (cases.size() > 1) return createTableTarget(address, new byte[JUMP_TABLE_ITEM_BYTES * cases.size()], cases);
    }
    return null;
  }

  /** Describes read-only data. Its pointers are listed as items and are replaced with zeros in its bytes. */
  private JsonObject describeTable(long address, boolean isAccessed) {
    byte[] bytes = readOnlyData.readTable(address, isAccessed);
    JsonArray items = new JsonArray();
    int pointerSize = image.pointerSize;
    for (
      int itemOffset = (int) (-address & (pointerSize - 1));
      itemOffset + pointerSize <= bytes.length;
      itemOffset += pointerSize
    ) {
      long word = image.decodeWord(bytes, itemOffset, pointerSize);
      boolean isGuessed = image.mayBeAddress(word);
      if (!isGuessed && (!image.containsAddress(word) || !image.hasRelocation(address + itemOffset))) continue;
      JsonObject item = describeTableItem(word, isGuessed);
      if (isGuessed) item.addProperty("guessed", true);
      items.add(withProperty(item, "at", itemOffset));
      Arrays.fill(bytes, itemOffset, itemOffset + pointerSize, (byte) 0);
    }
    return createTableTarget(address, bytes, items);
  }

  /**
   * Describes a table item. A nested table is recorded by address only, which bounds the size of a function's record.
   */
  private JsonObject describeTableItem(long pointer, boolean isGuessed) {
    JsonObject codeTarget = describeCodePointer(pointer, isGuessed, true);
    if (codeTarget != null) return codeTarget;
    MemoryBlock block = image.getBlockAt(pointer);
    String text = Image.isReadOnly(block) ? readOnlyData.findStringAt(pointer, false) : null;
    return text == null
      ? describeGlobal(image.toAddress(pointer), block)
      : createStringTarget(image.toAddress(pointer), text);
  }

  private JsonObject createTableTarget(long address, byte[] bytes, JsonArray items) {
    int unpaddedLength = bytes.length;
    while (unpaddedLength > 0 && bytes[unpaddedLength - 1] == 0) unpaddedLength--;
    JsonObject table = withProperty(createTarget("table", image.toAddress(address)), "size", bytes.length);
    table.addProperty("head", HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, TABLE_HEAD_BYTES)));
    table.addProperty("digest", computeDigest(Arrays.copyOf(bytes, unpaddedLength)));
    table.add("items", items);
    return table;
  }

  private JsonObject createStringTarget(Address address, String text) {
    if (text.length() > MAX_TEXT_LENGTH) {
      text = text.substring(0, MAX_TEXT_LENGTH) + computeDigest(text.getBytes(StandardCharsets.UTF_8));
    }
    return withProperty(createTarget("string", address), "text", text);
  }

  private JsonObject createFunctionTarget(Address address, Function function, long offset) {
    return withProperty(
      withProperty(createTarget("function", address), "entry", formatAddress(function.getEntryPoint())),
      "offset",
      offset
    );
  }

  private Symbol findSymbolAt(Address address) {
    return image.program.getSymbolTable().getPrimarySymbol(address);
  }

  private JsonObject createTarget(String kind, Address address) {
    return withProperty(withProperty(new JsonObject(), "kind", kind), "address", formatAddress(address));
  }

  /** Returns `address` as hex without leading zeros. */
  private String formatAddress(Address address) {
    String digits = addresses.format(address);
    int firstDigitIndex = 0;
    while (firstDigitIndex < digits.length() - 1 && digits.charAt(firstDigitIndex) == '0') firstDigitIndex++;
    return digits.substring(firstDigitIndex);
  }

  static String computeDigest(byte[] bytes) {
    return UUID.nameUUIDFromBytes(bytes).toString().replace("-", "");
  }

  static JsonObject withProperty(JsonObject object, String key, Object value) {
    if (value instanceof Number number) object.addProperty(key, number);
    else object.addProperty(key, value.toString());
    return object;
  }
}
