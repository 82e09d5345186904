package firmstack;

import ghidra.program.model.address.Address;
import ghidra.program.model.address.AddressSpace;
import ghidra.program.model.listing.Program;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Formats a program's addresses as lower-case hex. In the default space that is the offset as Ghidra shows it. Offsets
 * repeat in overlays and other spaces, so there the number of the space precedes a 64-bit offset.
 */
final class Addresses {

  /** Numeric order. Comparing lengths first is valid, because addresses are zero-padded only up to eight digits. */
  static final Comparator<String> ORDER = Comparator.comparingInt(String::length).thenComparing(
    Comparator.naturalOrder()
  );

  private final AddressSpace defaultSpace;
  private final List<String> spaceNames;

  Addresses(Program program) {
    var factory = program.getAddressFactory();
    defaultSpace = factory.getDefaultAddressSpace();
    spaceNames = Arrays.stream(factory.getAllAddressSpaces()).map(AddressSpace::getName).sorted().toList();
  }

  String format(Address address) {
    AddressSpace space = address.getAddressSpace();
    String offset = Long.toHexString(address.getAddressableWordOffset());
    if (space.equals(defaultSpace)) return padWithZeros(offset, 8);
    return Integer.toHexString(spaceNames.indexOf(space.getName()) + 1) + padWithZeros(offset, 16);
  }

  private static String padWithZeros(String hex, int digitCount) {
    return "0".repeat(Math.max(0, digitCount - hex.length())) + hex;
  }
}
