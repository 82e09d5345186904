package firmstack;

import com.google.gson.JsonArray;
import ghidra.program.model.address.Address;
import ghidra.program.model.address.AddressRange;
import ghidra.program.model.address.AddressSet;
import ghidra.program.model.address.AddressSetView;
import ghidra.program.model.listing.Data;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Program;
import ghidra.program.model.mem.MemoryAccessException;
import ghidra.program.model.mem.MemoryBlock;
import ghidra.program.model.symbol.Reference;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The executable bytes that belong to no function, such as a function that Ghidra missed. Each range is recorded with
 * the adjacent function, so that a comparison detects a change in it.
 */
final class OrphanCode {

  private static final int MAX_RANGE_BYTES = 1 << 20;
  /**
   * Fill bytes and the no-ops that assemblers use for alignment. Unlisted padding at worst makes a verdict `unknown`.
   */
  private static final Pattern PADDING_PATTERN = Pattern.compile(
    String.join(
      "|",
      "[\\x66\\x2e]*+\\x0f\\x1f(?:\\x00|\\x40\\x00|\\x44\\x00{2}|\\x80\\x00{4}|\\x84\\x00{5})|\\x66?\\x90", // x86
      "\\x2e?\\x8d(?:\\x76\\x00|\\x74\\x26\\x00|\\xb6\\x00{4}|\\xb4\\x26\\x00{4})", // 32-bit x86
      "\\x00\\xbf|\\xc0\\x46|\\xaf\\xf3\\x00\\x80|\\x00\\x00\\xa0\\xe1|\\x00\\xf0\\x20\\xe3", // Thumb and Arm
      "\\x1f\\x20\\x03\\xd5", // AArch64
      "[\\x00\\xcc\\xff]"
    )
  );

  private final Program program;
  private final Map<Address, AddressSet> rangesByAdjacentEntryPoint = new HashMap<>();

  OrphanCode(Program program) {
    this.program = program;
    AddressSet orphanRanges = new AddressSet();
    for (MemoryBlock block : program.getMemory().getBlocks()) {
      boolean isCode = block.isExecute() && block.isInitialized() && !Image.isPlt(block) && !Image.isExternal(block);
      if (isCode) orphanRanges.add(block.getStart(), block.getEnd());
    }
    TreeSet<Address> entryPoints = new TreeSet<>();
    for (Function function : program.getFunctionManager().getFunctions(true)) {
      entryPoints.add(function.getEntryPoint());
      orphanRanges.delete(function.getBody());
    }
    for (AddressRange range : orphanRanges) {
      Address start = range.getMinAddress();
      Address previousEntryPoint = entryPoints.floor(start);
      Address nextEntryPoint = entryPoints.ceiling(start);
      boolean belongsToPrevious =
        previousEntryPoint != null &&
        (nextEntryPoint == null || program.getMemory().getBlock(start).contains(previousEntryPoint));
      rangesByAdjacentEntryPoint
        .computeIfAbsent(belongsToPrevious ? previousEntryPoint : nextEntryPoint, _ -> new AddressSet())
        .add(range);
    }
  }

  /** Returns a digest of each range adjacent to `function`, excluding `functionCode`, literals and padding. */
  JsonArray getAdjacentDigests(Function function, AddressSetView functionCode) {
    AddressSet orphanRanges = rangesByAdjacentEntryPoint
      .getOrDefault(function.getEntryPoint(), new AddressSet())
      .subtract(functionCode);
    for (Data data : program.getListing().getDefinedData(new AddressSet(orphanRanges), true)) {
      if (isLiteral(data)) orphanRanges.delete(data.getMinAddress(), data.getMaxAddress());
    }
    JsonArray digests = new JsonArray();
    for (AddressRange range : orphanRanges) {
      for (long offset = 0; offset < range.getLength(); offset += MAX_RANGE_BYTES) {
        byte[] bytes = new byte[(int) Math.min(MAX_RANGE_BYTES, range.getLength() - offset)];
        try {
          program.getMemory().getBytes(range.getMinAddress().add(offset), bytes);
        } catch (MemoryAccessException error) {
          throw new IllegalStateException(error);
        }
        byte[] content = trimPadding(bytes);
        if (content.length > 0) digests.add(Targets.computeDigest(content));
      }
    }
    return digests;
  }

  /** Literals are excluded, because they are compared as part of the functions that use them. */
  private boolean isLiteral(Data data) {
    for (Reference reference : data.getReferenceIteratorTo()) {
      boolean isUsed = reference.getReferenceType().isRead() || data.hasStringValue();
      if (isUsed && program.getFunctionManager().isInFunction(reference.getFromAddress())) return true;
    }
    return data.isPointer();
  }

  /** Trims padding from both ends only, because the same bytes in between can be part of an instruction. */
  private static byte[] trimPadding(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    Matcher paddingMatcher = PADDING_PATTERN.matcher(text);
    int contentStart = -1;
    int contentEnd = 0;
    for (int offset = 0; offset < bytes.length; ) {
      if (paddingMatcher.region(offset, bytes.length).lookingAt()) offset = paddingMatcher.end();
      else {
        if (contentStart < 0) contentStart = offset;
        contentEnd = ++offset;
      }
    }
    return text.substring(Math.max(contentStart, 0), contentEnd).getBytes(StandardCharsets.ISO_8859_1);
  }
}
