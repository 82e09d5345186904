package firmstack.patches;

import db.DBHandle;
import db.Field;
import db.util.ErrorHandler;
import ghidra.program.database.map.AddressMap;
import ghidra.program.database.util.AddressRangeMapDB;
import ghidra.program.model.address.Address;
import ghidra.program.model.address.AddressRange;
import ghidra.program.model.address.AddressSet;
import ghidra.util.Lock;

/**
 * The stored values of a register, with a cache of the address ranges that have no value. Parsing an instruction looks
 * up its context register, and Ghidra searches the table twice for each address without a value.
 */
public final class CachingRegisterValueMap extends AddressRangeMapDB {

  /** Null during a mutation and a new set afterwards, so that a concurrent reader cannot add a stale range. */
  private volatile AddressSet emptyRanges = new AddressSet();

  public CachingRegisterValueMap(
    DBHandle database,
    AddressMap addressMap,
    Lock lock,
    String name,
    ErrorHandler errorHandler,
    Field valueType,
    boolean indexed
  ) {
    super(database, addressMap, lock, name, errorHandler, valueType, indexed);
  }

  @Override
  public Field getValue(Address address) {
    AddressSet cachedRanges = emptyRanges;
    if (cachedRanges == null || isEmpty()) return super.getValue(address);
    synchronized (cachedRanges) {
      if (cachedRanges.contains(address)) return null;
    }
    Field value = super.getValue(address);
    if (value != null) return value;
    AddressRange emptyRange = getAddressRangeContaining(address);
    synchronized (cachedRanges) {
      if (cachedRanges == emptyRanges) cachedRanges.add(emptyRange);
    }
    return null;
  }

  @Override
  public void paintRange(Address start, Address end, Field value) {
    runWithCacheReset(() -> super.paintRange(start, end, value));
  }

  @Override
  public void dbRestored(DBHandle database) {
    runWithCacheReset(() -> super.dbRestored(database));
  }

  @Override
  public void invalidate() {
    runWithCacheReset(super::invalidate);
  }

  private void runWithCacheReset(Runnable mutation) {
    emptyRanges = null;
    try {
      mutation.run();
    } finally {
      emptyRanges = new AddressSet();
    }
  }
}
