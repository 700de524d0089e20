// Puts whether the pool ran out where SetPredication can read it while the lists are written again.
#include "layers_layout.h"

Buffer<uint> words : register(t0);
RWBuffer<uint> predicate : register(u0);

[numthreads(1, 1, 1)] void main() {
  predicate[0] = words[tesseraRanOutWord];
  predicate[1] = 0;
}
