// Logarithms and powers in integers: log2() and pow() differ between drivers.

#define LOG_BITS 24

// `fraction` has 31 binary places, `sum` and `term` 30.
INLINE int horner_step(int sum, int fraction, int term) { return (int)((long)sum * fraction >> 31) + term; }

// With LOG_BITS binary places, within 5e-7. `value` is above 0.
INLINE int fixed_log2(ulong value) {
  const int zeros = clz(value);
  const int fraction = value << zeros >> 32 & 0x7fffffff;
  const int terms[] = {16242428, -83918367, 206567667, -348551614, 508000796, -773647532, 1549048720, 0};
  int sum = 0;
  UNROLLED(i, 8) sum = horner_step(sum, fraction, terms[i]);
  return ((63 - zeros) << LOG_BITS) + (sum >> 30 - LOG_BITS);
}

// 2 to the power of -halvings, with 30 binary places, within 1e-7. `halvings` has LOG_BITS, and is not negative.
INLINE int fixed_exp2_down(long halvings) {
  if (halvings >= 31L << LOG_BITS) return 0;
  const int fraction = (int)(halvings & (1 << LOG_BITS) - 1) << 31 - LOG_BITS;
  const int terms[] = {-1022888, 9905124, -59392531, 257897342, -744258021, 1 << 30};
  int sum = 0;
  UNROLLED(i, 6) sum = horner_step(sum, fraction, terms[i]);
  return sum >> (int)(halvings >> LOG_BITS);
}
