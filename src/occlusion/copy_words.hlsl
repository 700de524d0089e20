// Copies a run of words from one buffer to another.
cbuffer Constants : register(b0) {
  uint firstSource;
  uint firstTarget;
  uint wordCount;
  uint threadCount;
};
Buffer<uint> source : register(t0);
RWBuffer<uint> target : register(u0);

[numthreads(256, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
  [loop] for (uint word = thread; word < wordCount; word += threadCount) target[firstTarget + word] =
      source[firstSource + word];
}
