// The pool of light indices. A list that gets no room in it uses its parent's: a cluster's parent is its
// bin, and a bin's is the list of all lights. So a full pool makes lists longer, and never drops a light.

static const uint noRoom = 0xFFFFFFFFu;

// A long list that is hardly shorter than its parent is not worth the memory.
bool worthListing(uint count, uint parentCount) {
  return count < parentCount && (count <= 64 || float(count) < 0.9 * float(parentCount));
}

// The offset of `entries` fresh entries, or noRoom.
uint allocate(RWBuffer<uint> counters, uint entries) {
  const uint units = (entries + lightPoolUnit - 1) / lightPoolUnit;
  uint first = 0;
  if (units != 0) InterlockedAdd(counters[counterPoolUsed], units, first);
  uint offset = (cull.poolFirstUnit + first) * lightPoolUnit;
  if (first + units > cull.poolUnits) {
    InterlockedMin(counters[counterPoolUsed], cull.poolUnits);
    InterlockedAdd(counters[counterPoolMissing], units);
    offset = noRoom;
  }
  return offset;
}
