package firmstack;

import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Program;
import ghidra.program.model.symbol.Symbol;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;

/** The properties that must be equal in the analyzed program and in its reopened database. */
final class ProgramSummary {

  static Map<String, Object> of(Program program) throws NoSuchAlgorithmException {
    LineDigest symbolDigest = new LineDigest();
    for (Symbol symbol : program.getSymbolTable().getAllSymbols(false)) {
      symbolDigest.addLine(symbol.getAddress() + " " + symbol.getSymbolType() + " " + symbol.getName(true));
    }
    // The driver computes the same digest from the inventory and compares the two.
    LineDigest functionDigest = new LineDigest();
    Addresses addresses = new Addresses(program);
    for (Function function : Inventory.listFunctions(program, addresses)) {
      functionDigest.addLine(
        addresses.format(function.getEntryPoint()) + " " + FunctionRecords.getQualifiedName(function)
      );
    }
    return Map.of(
      "format",
      String.valueOf(program.getExecutableFormat()),
      "language",
      program.getLanguageID().getIdAsString(),
      "compiler",
      program.getCompilerSpec().getCompilerSpecID().getIdAsString(),
      "symbolCount",
      symbolDigest.lineCount,
      "symbolDigest",
      symbolDigest.toHex(),
      "functionCount",
      functionDigest.lineCount,
      "functionDigest",
      functionDigest.toHex()
    );
  }

  private static final class LineDigest {

    private final MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
    int lineCount;

    LineDigest() throws NoSuchAlgorithmException {}

    void addLine(String line) {
      sha256.update((line + "\n").getBytes(StandardCharsets.UTF_8));
      lineCount++;
    }

    String toHex() {
      return HexFormat.of().formatHex(sha256.digest());
    }
  }
}
