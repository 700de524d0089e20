// Copies changed records to their slots. A slot that comes twice has the same record both times.
cbuffer Constants : register(b0) {
  uint count;
  uint rowsPerRecord;
};
Buffer<uint> slots : register(t0);
Buffer<uint4> changed : register(t1);
RWBuffer<uint4> records : register(u0);

[numthreads(256, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
  if (thread >= count) return;
  const uint first = slots[thread] * rowsPerRecord;
  [loop] for (uint row = 0; row < rowsPerRecord; ++row) records[first + row] = changed[thread * rowsPerRecord + row];
}
