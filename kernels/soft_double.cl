// IEEE 754 doubles from integers, rounded to the nearest even. All are zero, or positive and normal, so they compare
// as their bits do. They are slow.

typedef ulong Double;

#define POWER_OF_TWO(exponent) ((ulong)(1023 + (exponent)) << 52)

// A value is digits * 2^exponent. The digits of any but zero have their highest bit at 62.
ulong digits_of(Double value) { return value ? value << 11 >> 1 | 1UL << 62 : 0; }
int exponent_of(Double value) { return (int)(value >> 52) - 1023 - 62; }

// If `digits` has lost any bits, its lowest must be set.
Double make_double(ulong digits, int exponent) {
  if (digits == 0) return 0;
  const int zeros = clz(digits);
  const ulong kept = digits << zeros >> 11, dropped = digits << zeros & 2047;
  return POWER_OF_TWO(exponent + 62 - zeros) + kept + (dropped + (kept & 1) > 1024);
}

// The digits of `value`, for the exponent of one that is no smaller.
ulong digits_beside(Double value, Double larger) {
  const int shift = min(exponent_of(larger) - exponent_of(value), 63);
  const ulong digits = digits_of(value);
  return digits >> shift | (digits >> shift << shift != digits);
}

Double plus(Double a, Double b) {
  const Double larger = max(a, b);
  return make_double(digits_of(larger) + digits_beside(min(a, b), larger), exponent_of(larger));
}

Double minus(Double larger, Double smaller) {
  return make_double(digits_of(larger) - digits_beside(smaller, larger), exponent_of(larger));
}

Double times(Double a, Double b) {
  const ulong x = digits_of(a), y = digits_of(b);
  return make_double(mul_hi(x, y) | (x * y != 0), exponent_of(a) + exponent_of(b) + 64);
}

Double over(Double a, Double b) {
  const ulong divisor = digits_of(b) >> 10;
  ulong rest = digits_of(a) >> 10, digits = 0;
  ROLLED(i, 6) {
    digits = digits << 10 | (rest << 10) / divisor;
    rest = (rest << 10) % divisor;
  }
  return make_double(digits | (rest != 0), exponent_of(a) - exponent_of(b) - 60);
}
