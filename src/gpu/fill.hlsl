// Sets a run of words in a buffer.
cbuffer Constants : register(b0) {
  uint value;
  uint firstWord;
  uint endWord;
  uint threadCount;
};
RWBuffer<uint> words : register(u0);

[numthreads(256, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
  for (uint word = firstWord + thread; word < endWord; word += threadCount) words[word] = value;
}
