package firmstack;

import com.google.gson.stream.JsonWriter;
import ghidra.program.model.address.Address;
import ghidra.program.model.data.StringDataInstance;
import ghidra.program.model.listing.Data;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.FunctionManager;
import ghidra.program.model.listing.Instruction;
import ghidra.program.model.listing.Program;
import ghidra.program.model.symbol.Namespace;
import ghidra.program.model.symbol.Reference;
import ghidra.program.model.symbol.SourceType;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Serializes functions as inventory lines. Thread-safe. */
final class FunctionRecords {

  /** Names that analyzers build from an address, although they do not mark them as defaults. */
  private static final Pattern GENERATED_NAME_PATTERN = Pattern.compile(
    "switchD_|FUN_\\p{XDigit}{4}|@\\p{XDigit}{8,}$"
  );

  private final Program program;
  private final FunctionManager functionManager;
  private final Addresses addresses;
  private final Identity identity;

  FunctionRecords(Program program, Addresses addresses) {
    this.program = program;
    this.addresses = addresses;
    functionManager = program.getFunctionManager();
    identity = new Identity(program, addresses);
  }

  /** Returns the name qualified by its namespaces, excluding the library of an import. */
  static String getQualifiedName(Function function) {
    String name = function.getName();
    for (
      Namespace namespace = function.getParentNamespace();
      namespace != null && !namespace.isGlobal() && !namespace.isLibrary();
      namespace = namespace.getParentNamespace()
    ) {
      name = namespace.getName() + Namespace.DELIMITER + name;
    }
    return replaceNul(name);
  }

  byte[] serializeFunction(Function function, Decompiler.Outcome outcome) throws IOException {
    StringBuilder disassembly = new StringBuilder();
    Set<String> callees = new TreeSet<>(Addresses.ORDER);
    Set<String> strings = new LinkedHashSet<>();
    for (Instruction instruction : program.getListing().getInstructions(function.getBody(), true)) {
      disassembly.append(addresses.format(instruction.getAddress())).append("  ").append(instruction).append('\n');
      for (Reference reference : instruction.getReferencesFrom()) {
        Address target = reference.getToAddress();
        if (!target.isMemoryAddress()) continue;
        if (reference.getReferenceType().isFlow()) {
          Function callee = functionManager.getFunctionAt(target);
          if (isCall(function, callee, reference)) callees.add(formatEntryAddress(callee));
        } else {
          String string = findString(target, true);
          if (string != null && !string.isEmpty()) strings.add(string);
        }
      }
    }

    StringWriter line = new StringWriter();
    JsonWriter out = new JsonWriter(line);
    String name = getQualifiedName(function);
    out.beginObject();
    out.name("address").value(formatEntryAddress(function));
    out.name("name").value(name);
    out.name("named").value(!hasDefaultName(function) && !GENERATED_NAME_PATTERN.matcher(name).find());
    out.name("size").value(function.getBody().getNumAddresses());
    out
      .name("signature")
      .value(replaceNul(outcome.signature() == null ? function.getPrototypeString(false, false) : outcome.signature()));
    out.name("status").value(outcome.status());
    if (outcome.error() != null) out.name("error").value(replaceNul(outcome.error()));
    out.name("code").value(outcome.code() == null ? null : replaceNul(outcome.code()));
    out.name("disassembly").value(replaceNul(disassembly.toString()));
    writeList(out.name("callers"), listCallers(function));
    writeList(out.name("callees"), callees);
    writeList(out.name("strings"), strings);
    identity.write(out.name("identity"), function);
    out.endObject();
    return line.append('\n').toString().getBytes(StandardCharsets.UTF_8);
  }

  /** A jump to another function's entry point is a tail call, and a jump to the caller's own is a loop. */
  private static boolean isCall(Function caller, Function callee, Reference flow) {
    if (caller == null || callee == null || callee.isExternal()) return false;
    return flow.getReferenceType().isCall() || !caller.equals(callee);
  }

  private Set<String> listCallers(Function function) {
    Set<String> callers = new TreeSet<>(Addresses.ORDER);
    for (Reference reference : program.getReferenceManager().getReferencesTo(function.getEntryPoint())) {
      if (!reference.getReferenceType().isFlow() || !reference.getFromAddress().isMemoryAddress()) continue;
      Function caller = Image.findFunctionContaining(program, reference.getFromAddress());
      if (isCall(caller, function, reference)) callers.add(formatEntryAddress(caller));
    }
    return callers;
  }

  /**
   * Returns the string at `address`, or null. `address` may be inside a string, because linkers merge strings with
   * equal suffixes, or at a pointer to one in a literal pool.
   */
  private String findString(Address address, boolean mayFollowPointer) {
    Data data = program.getListing().getDefinedDataContaining(address);
    if (data == null) return null;
    if (data.hasStringValue()) {
      int offset = (int) address.subtract(data.getAddress());
      return StringDataInstance.getStringDataInstance(data).getByteOffcut(offset).getStringValue();
    }
    return mayFollowPointer && data.isPointer() && data.getValue() instanceof Address target
      ? findString(target, false)
      : null;
  }

  /** A thunk without its own name displays the name of its target. */
  private static boolean hasDefaultName(Function function) {
    if (function.getSymbol().getSource() != SourceType.DEFAULT) return false;
    return !function.isThunk() || hasDefaultName(function.getThunkedFunction(false));
  }

  private String formatEntryAddress(Function function) {
    return addresses.format(function.getEntryPoint());
  }

  private static void writeList(JsonWriter out, Collection<String> items) throws IOException {
    out.beginArray();
    for (String item : items) out.value(replaceNul(item));
    out.endArray();
  }

  /** Postgres cannot store NUL in text. */
  private static String replaceNul(String value) {
    return value.replace('\0', '\ufffd');
  }
}
