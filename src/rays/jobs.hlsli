// A job is a shadow that its beam left open. It has as many words as a shadow:
//
//   the shadow, and jobHasDark; where its candidates lie; a bit for each sample that needs an exact ray
//
// Until a shadow is finished, its second word is its patch.

static const uint jobHasDark = 1u << 31;
static const uint candidateCountBits = 5;

uint recordWords() {
  return 4 * tesseraShadows.shadowRows;
}

uint2 candidatesOf(uint word) {
  return (word >> candidateCountBits) + uint2(0, word & ((1u << candidateCountBits) - 1));
}

// The place in a shadow or a job of one of its words of 32 bits. Each row has two.
uint bitWord(uint index) {
  return 2 + index % 2 + 4 * (index / 2);
}

uint samplesInPatch() {
  return 16 * tesseraShadows.samples;
}

// A shadow that has no tint but white.
uint plainTint(bool anyLit, bool anyDark) {
  return !anyLit ? 0 : anyDark ? tesseraWhite : tesseraShadowNone;
}
